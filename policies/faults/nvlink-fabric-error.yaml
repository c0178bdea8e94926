fault: nvlink-fabric-error
title: A GPU has not joined the NVLink fabric
severity: fatal
applies: node.gpu.vendor == 'nvidia'
parts: node.gpu.devices
when: |
  has(part.fabric_status)
    ? part.fabric_state != 'none' && part.fabric_status != 'Not Supported'
      && (part.fabric_state == 'incomplete' || part.fabric_status != 'Success')
    : part.fabric_state == 'incomplete'
part: 'GPU {{ has(part.index) ? string(part.index) : part.pci }}'
detail: >-
  {{ has(part.pci) ? "The GPU at " + part.pci : "It" }} has not registered with the NVLink fabric{{
  has(part.fabric_status) ? ' (' + part.fabric_status + ')' : '' }}, so CUDA cannot start on it.
fix: >-
  Drain the node, reset its GPUs and restart Fabric Manager, whose version must match the driver's. On a rack-scale
  system, check the NVLink switch trays.
refutes: [reliability.nvlink-monitoring]
source: https://docs.nvidia.com/datacenter/tesla/fabric-manager-user-guide/
example:
  node.gpu.vendor: nvidia
  node.gpu.devices: [{index: 3, fabric_state: completed, fabric_status: Success}]
tests:
  - {name: registered, expect: healthy}
  - name: an error
    expect: fault
    set: {node.gpu.devices: [{index: 3, fabric_state: completed, fabric_status: Unknown Error}]}
    parts: [GPU 3]
  - {name: still waiting, expect: fault, set: {node.gpu.devices: [{index: 3, fabric_state: incomplete}]}}
  - {name: a GPU with no fabric, expect: healthy, set: {node.gpu.devices: [{fabric_state: none}]}}
  - name: a platform with no fabric
    expect: healthy
    set: {node.gpu.devices: [{fabric_state: incomplete, fabric_status: Not Supported}]}
  - {name: not read, expect: unchecked, drop: ["node.gpu.devices[0].fabric_state"]}
  - {name: an AMD node, expect: not_applicable, set: {node.gpu.vendor: amd}}

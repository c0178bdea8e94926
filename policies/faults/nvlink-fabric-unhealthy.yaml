fault: nvlink-fabric-unhealthy
title: The NVLink fabric is unhealthy
severity: fatal
applies: node.gpu.vendor == 'nvidia'
parts: node.gpu.devices
when: part.fabric_health == 'unhealthy' && !('fabric_health' in part.unsupported)
part: 'GPU {{ has(part.index) ? string(part.index) : part.pci }}'
detail: >-
  {{ has(part.pci) ? "The GPU at " + part.pci : "It" }} reports that its NVLink fabric is unhealthy.
fix: >-
  Drain the node, read Fabric Manager's log or the rack's NVLink manager, and repair the link or switch that it
  names.
refutes: [reliability.nvlink-monitoring]
source: https://docs.nvidia.com/deploy/nvidia-smi/
example:
  node.gpu.vendor: nvidia
  node.gpu.devices: [{index: 3, fabric_health: healthy, unsupported: []}]
tests:
  - {name: a sound GPU, expect: healthy}
  - {name: a faulty GPU, expect: fault, set: {"node.gpu.devices[0].fabric_health": unhealthy}, parts: [GPU 3]}
  - {name: limited capacity is another kind, expect: healthy, set: {"node.gpu.devices[0].fabric_health": limited}}
  - {name: it has no such reading, expect: healthy, set: {node.gpu.devices: [{unsupported: [fabric_health]}]}}
  - {name: the reading failed, expect: unchecked, drop: ["node.gpu.devices[0].fabric_health"]}
  - {name: a job hides other GPUs, expect: unchecked, partial: [node.gpu.devices]}
  - {name: another vendor, expect: not_applicable, set: {node.gpu.vendor: amd}}

fault: fabric-manager-down
title: Fabric Manager is not running
severity: fatal
applies: node.gpu.vendor == 'nvidia'
# From B200 on, the switches are not on the PCI bus, so the board shows as eight GPUs that register with a fabric. A
# guest that lacks the switches relies on its host's Fabric Manager, and a rack-scale tray on the switch trays'.
when: |
  !node.gpu.interconnect.fabric_manager_running
  && (node.gpu.interconnect.nvswitch
    || node.gpu.count >= 8 && node.gpu.interconnect.fabric_state != 'none' && !node.host.virtual_machine)
part: Fabric Manager
detail: >-
  The GPUs are joined by NVSwitches, and Fabric Manager is not running{{
  has(node.gpu.interconnect.fabric_manager_unit) ? ' (its unit is ' + node.gpu.interconnect.fabric_manager_unit +
  ')' : '' }}.
fix: >-
  Start nvidia-fabricmanager, whose version must match the driver's. If it died, read its log and reset the GPUs.
refutes: [reliability.nvlink-monitoring]
source: https://docs.nvidia.com/datacenter/tesla/fabric-manager-user-guide/
example:
  node.gpu: {vendor: nvidia, count: 8}
  node.gpu.interconnect: {fabric_manager_running: false, nvswitch: true, fabric_state: completed}
  node.host.virtual_machine: false
tests:
  - {name: it runs, expect: healthy, set: {node.gpu.interconnect.fabric_manager_running: true}}
  - {name: dead on an H100 board, expect: fault, parts: [Fabric Manager]}
  - {name: dead in a guest that was given the switches, expect: fault, set: {node.host.virtual_machine: true}}
  - {name: dead on a B200 board, expect: fault, set: {node.gpu.interconnect.nvswitch: false}}
  - name: the hypervisor runs it
    expect: healthy
    set: {node.gpu.interconnect.nvswitch: false, node.host.virtual_machine: true}
  - {name: a GB200 tray, expect: healthy, set: {node.gpu.interconnect.nvswitch: false, node.gpu.count: 4}}
  - name: PCIe cards
    expect: healthy
    set: {node.gpu.interconnect.nvswitch: false, node.gpu.interconnect.fabric_state: none}
  - {name: a container hides it, expect: unchecked, drop: [node.gpu.interconnect.fabric_manager_running]}
  - {name: an AMD node, expect: not_applicable, set: {node.gpu.vendor: amd}}

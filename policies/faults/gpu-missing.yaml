fault: gpu-missing
title: A GPU is missing from the node
severity: fatal
when: |
  // The inventory lists more, and not because it counts parts or shares of GPUs.
  has(node.listing) && has(node.listing.gpus) && node.gpu.count < node.listing.gpus
    && (node.listing.gpus <= 8 || node.gpu.count == 0 || node.listing.gpus % node.gpu.count != 0)
    && !node.gpu.devices.exists(gpu,
      has(gpu.mig_enabled) && gpu.mig_enabled || has(gpu.partitions) && gpu.partitions > 1)
  // Smaller nodes and guests have a half or a quarter of the usual number, not 7 of 8.
  || node.gpu.count < usual.gpu.count && node.gpu.count > 0 && usual.gpu.count % node.gpu.count != 0
  || has(node.gpu.interconnect) && (
    // An NVSwitch board carries eight.
    node.gpu.count < 8 && has(node.gpu.interconnect.nvswitch) && node.gpu.interconnect.nvswitch
      && !node.host.virtual_machine
    // Other boards, and the shares of them that guests get, carry a power of two.
    || node.gpu.count in [3, 5, 6, 7] && !(has(node.host) && has(node.host.container) && node.host.container)
      && (has(node.gpu.interconnect.fabric_state) && node.gpu.interconnect.fabric_state != 'none'
        || node.gpu.count != 6 && has(node.gpu.interconnect.links)
          && node.gpu.interconnect.links.exists(link, link.form_factor == 'module')))
part: GPU board
detail: >-
  The node shows {{ node.gpu.count }} GPUs, fewer than {{ has(node.listing) && has(node.listing.gpus) &&
  node.listing.gpus > node.gpu.count ? 'the ' + string(node.listing.gpus) + ' in the inventory' : usual.gpu.count >
  node.gpu.count ? 'the ' + string(usual.gpu.count) + ' of like nodes' : 'its board carries' }}.
fix: Drain the node and power-cycle it. If the GPU stays off the PCI bus, reseat or replace it.
refutes: [reliability.gpu-off-bus-detection]
optional:
  - node.listing
  - node.listing.gpus
  - node.gpu.interconnect
  - node.gpu.interconnect.nvswitch
  - node.gpu.interconnect.fabric_state
  - node.gpu.interconnect.links
example:
  node.gpu: {count: 8, devices: [{mig_enabled: false}], interconnect: {nvswitch: false, fabric_state: none}}
  node.host: {virtual_machine: false, container: false}
  usual.gpu.count: 8
tests:
  - {name: all there, expect: healthy, set: {node.listing.gpus: 8}}
  - {name: fewer than like nodes, expect: fault, set: {node.gpu.count: 7}, parts: [GPU board]}
  - {name: a smaller node, expect: healthy, set: {node.gpu.count: 4}}
  - {name: fewer than listed, expect: fault, set: {node.gpu.count: 4, node.listing.gpus: 8}}
  - {name: each is shared ten ways, expect: healthy, set: {node.listing.gpus: 80}}
  - name: MIG instances are listed
    expect: healthy
    set: {node.listing.gpus: 14, node.gpu.devices: [{mig_enabled: true}]}
  - name: AMD's partitions are listed
    expect: healthy
    set: {node.gpu.count: 1, node.listing.gpus: 8, node.gpu.devices: [{partitions: 8}]}
  - {name: half an NVSwitch board, expect: fault, set: {node.gpu.count: 4, node.gpu.interconnect.nvswitch: true}}
  - name: a guest with half of one
    expect: healthy
    set: {node.gpu.count: 4, node.gpu.interconnect.nvswitch: true, node.host.virtual_machine: true}
  - name: every tray lacks one
    expect: fault
    set: {node.gpu.count: 3, usual.gpu.count: 3, node.gpu.interconnect.fabric_state: completed}
  - name: a lone board of seven modules
    expect: fault
    set: {node.gpu.count: 7, usual.gpu.count: 7, node.gpu.interconnect.links: [{form_factor: module}]}
  - {name: a server with seven cards, expect: healthy, set: {node.gpu.count: 7, usual.gpu.count: 7}}
  - name: a sandbox that was given three
    expect: healthy
    set: {node.gpu.count: 3, usual.gpu.count: 3, node.gpu.interconnect.fabric_state: completed, node.host.container: true}
  - {name: not counted, expect: unchecked, drop: [node.gpu.count]}

fault: nvlink-down
title: NVLinks are down
severity: degraded
applies: (!has(node.gpu.vendor) || node.gpu.vendor == 'nvidia') && (!has(node.gpu.count) || node.gpu.count > 1)
parts: node.gpu.interconnect.links
when: |
  (
    // It has some links up, and a neighbour has more.
    part.active > 0 && node.gpu.interconnect.links.exists(other, other.active > part.active)
    || (part.active == 0 || part.inactive > 0) && part.form_factor != 'card' && (
      // Switches take every link of every GPU.
      has(node.gpu.interconnect.nvswitch) && node.gpu.interconnect.nvswitch
      || has(node.gpu.interconnect.fabric_state) && node.gpu.interconnect.fabric_state != 'none'
      // A board wires every link of a module, and only modules have 18. A guest may get part of a board.
      || part.active > 0 && (part.form_factor == 'module' || part.active + part.inactive >= 18)
        && !(has(node.host) && has(node.host.virtual_machine) && node.host.virtual_machine)
      || part.active == 0 && (
        // Bridges join an even number of cards.
        size(node.gpu.interconnect.links.filter(other, other.active > 0)) % 2 == 1
        // Modules are wired together, though a hypervisor may turn all their links off.
        || part.form_factor == 'module' && (node.gpu.interconnect.links.exists(other, other.active > 0)
          || (part.gpu > 0 || size(node.gpu.interconnect.links) > 1)
            && !(has(node.host) && has(node.host.virtual_machine) && node.host.virtual_machine))))
  )
  // MIG turns off a GPU's links, and with them its peers' ends where no switch lies between.
  // A saved link status may be all the evidence that there is.
  && !((has(node.gpu.devices) || has(node.gpu.count) && part.active == 0) && node.gpu.devices.exists(gpu,
    gpu.mig_enabled && (gpu.index == part.gpu || gpu.fabric_state == 'none' && !node.gpu.interconnect.nvswitch)))
part: GPU {{ part.gpu }}
detail: >-
  {{ part.active == 0 ? 'All its NVLinks are down' : 'It has ' + string(part.active) + ' NVLinks up and ' +
  string(part.inactive) + ' down' }}.
fix: >-
  Drain the node and reset its GPUs. If the links stay down, reseat or replace the GPU, the bridge or the board.
source: https://docs.nvidia.com/deploy/nvidia-smi/
optional: [node.gpu.interconnect.nvswitch, node.gpu.interconnect.fabric_state]
example:
  node.gpu: {vendor: nvidia, count: 2, devices: [{index: 0, mig_enabled: false}, {index: 1, mig_enabled: false}]}
  node.gpu.interconnect:
    nvswitch: false
    links:
      - {gpu: 0, form_factor: unstated, active: 18, inactive: 0}
      - {gpu: 1, form_factor: unstated, active: 18, inactive: 0}
tests:
  - {name: all up, expect: healthy}
  - {name: fewer than a neighbour, expect: fault, set: {"node.gpu.interconnect.links[1].active": 16}, parts: [GPU 1]}
  - {name: none where its neighbour has all, expect: fault, set: {"node.gpu.interconnect.links[1].active": 0}}
  - name: a dead switch takes links from every GPU
    expect: fault
    set:
      node.gpu.interconnect.nvswitch: true
      node.gpu.interconnect.links:
        - {gpu: 0, form_factor: unstated, active: 12, inactive: 6}
        - {gpu: 1, form_factor: unstated, active: 12, inactive: 6}
    parts: [GPU 0, GPU 1]
  - name: the same in a saved link status, which shows no switch
    expect: fault
    set: {node.gpu.interconnect.links: [{gpu: 0, form_factor: unstated, active: 12, inactive: 6}]}
  - name: a guest with two modules of a meshed board
    expect: healthy
    set:
      node.host.virtual_machine: true
      node.gpu.interconnect.links:
        - {gpu: 0, form_factor: module, active: 6, inactive: 12}
        - {gpu: 1, form_factor: module, active: 6, inactive: 12}
  - name: bridged cards that use 12 of 18
    expect: healthy
    set:
      node.gpu.interconnect.links:
        - {gpu: 0, form_factor: card, active: 12, inactive: 6}
        - {gpu: 1, form_factor: card, active: 12, inactive: 6}
  - name: a card beside a bridged pair
    expect: healthy
    set:
      node.gpu.interconnect.links:
        - {gpu: 0, form_factor: unstated, active: 4, inactive: 0}
        - {gpu: 1, form_factor: unstated, active: 4, inactive: 0}
        - {gpu: 2, form_factor: unstated, active: 0, inactive: 0}
  - name: modules with no link up
    expect: fault
    set:
      node.gpu.interconnect.links: [{gpu: 0, form_factor: module, active: 0}, {gpu: 1, form_factor: module, active: 0}]
  - name: the same in a guest
    expect: healthy
    set:
      node.gpu.interconnect.links: [{gpu: 0, form_factor: module, active: 0}, {gpu: 1, form_factor: module, active: 0}]
      node.host.virtual_machine: true
  - name: MIG
    expect: healthy
    set: {"node.gpu.interconnect.links[1].active": 0, "node.gpu.devices[1].mig_enabled": true}
  - name: MIG on another GPU of a switched board
    expect: fault
    set:
      node.gpu.interconnect.nvswitch: true
      "node.gpu.interconnect.links[1].active": 16
      "node.gpu.devices[0].mig_enabled": true
  - name: whether MIG is on could not be read
    expect: unchecked
    set: {"node.gpu.interconnect.links[1].active": 0}
    drop: [node.gpu.devices]
  - {name: GPUs without NVLink, expect: healthy, set: {node.gpu.interconnect.links: []}}
  - {name: a lone GPU, expect: not_applicable, set: {node.gpu.count: 1}}
  - {name: not read, expect: unchecked, drop: [node.gpu.interconnect.links]}
  - {name: an AMD node, expect: not_applicable, set: {node.gpu.vendor: amd}}

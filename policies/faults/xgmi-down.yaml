fault: xgmi-down
title: xGMI links are down
severity: degraded
applies: node.gpu.vendor == 'amd' && node.gpu.count > 1
parts: node.gpu.interconnect.links
when: |
  part.inactive > 0
  || part.active > 0 && node.gpu.interconnect.links.exists(other, other.active > part.active)
  // Cards need no bridge, and bridges join an even number of them. A hypervisor may hide every link.
  || part.active == 0 && (size(node.gpu.interconnect.links.filter(other, other.active > 0)) % 2 == 1
    || part.form_factor == 'module' && size(node.gpu.interconnect.links) > 1
      && (node.gpu.interconnect.links.exists(other, other.active > 0) || !node.host.virtual_machine))
part: GPU {{ part.gpu }}
detail: It has {{ part.active }} xGMI links up and {{ part.inactive }} down.
fix: Drain the node and power-cycle it. If the links stay down, reseat or replace the GPU or the board.
source: https://rocm.docs.amd.com/projects/amdsmi/
example:
  node.gpu: {vendor: amd, count: 2}
  node.gpu.interconnect.links:
    - {gpu: 0, form_factor: module, active: 7, inactive: 0}
    - {gpu: 1, form_factor: module, active: 7, inactive: 0}
  node.host.virtual_machine: false
tests:
  - {name: all up, expect: healthy}
  - {name: a link is down, expect: fault, set: {"node.gpu.interconnect.links[1].inactive": 1}, parts: [GPU 1]}
  - {name: fewer than a neighbour, expect: fault, set: {"node.gpu.interconnect.links[1].active": 6}, parts: [GPU 1]}
  - {name: it has left the hive, expect: fault, set: {"node.gpu.interconnect.links[1].active": 0}, parts: [GPU 1]}
  - name: no module has a link
    expect: fault
    set: {"node.gpu.interconnect.links[0].active": 0, "node.gpu.interconnect.links[1].active": 0}
  - name: the same in a guest
    expect: healthy
    set:
      "node.gpu.interconnect.links[0].active": 0
      "node.gpu.interconnect.links[1].active": 0
      node.host.virtual_machine: true
  - {name: not read, expect: unchecked, drop: [node.gpu.interconnect.links]}
  - {name: a lone GPU, expect: not_applicable, set: {node.gpu.count: 1}}

id: networking.multi-node-nvlink
title: NVLink across the rack
requirement: NVLink across a rack works for tenant jobs without extra set-up.
category: networking
importance: major
since: "3.0"
best_evidence: observed
scope: node
hardware_health: true
applies: scope.nvl72 && node.gpu.rack_scale
# Jobs stay inside a clique if the fleet fits in one rack, or if the scheduler knows the layout.
check: |
  node.gpu.interconnect.fabric_state == "completed"
  && !(has(node.gpu.devices) && node.gpu.devices.exists(gpu, has(gpu.fabric_status) && gpu.fabric_status != "Success"))
  && size(node.gpu.interconnect.cliques) == 1
  && (node.gpu.interconnect.imex_channels > 0 || (scope.kubernetes && kubernetes.batch.compute_domains))
  && (fleet.nodes <= params.trays_per_rack || topology.scheduler.kind != "flat")
only_refutes: [node.gpu.devices, "node.gpu.devices[].fabric_status"]
params:
  trays_per_rack: {value: 18, origin: default, description: Nodes in one NVLink domain}
message:
  expected: all GPUs registered in one clique, an IMEX channel or ComputeDomains, and rack-aware placement
  seen: >-
    registration {{ node.gpu.interconnect.fabric_state }}; {{ size(node.gpu.interconnect.cliques) }} cliques;
    {{ node.gpu.interconnect.imex_channels }} IMEX channels; scheduler layout {{ topology.scheduler.kind }}
question: Can tenant jobs use NVLink across a rack with no set-up, and does placement keep them inside one clique?
remediation: >-
  Run IMEX with a channel on each tray, or NVIDIA's DRA driver with ComputeDomains, and describe each rack to the
  scheduler as a block.
source: https://newsletter.semianalysis.com/p/clustermax-30-the-industry-standard
example:
  node.gpu:
    rack_scale: true
    interconnect: {fabric_state: completed, cliques: [a.1], imex_channels: 1}
  kubernetes.batch.compute_domains: true
  scope.kubernetes: false
  fleet.nodes: 19
  topology.scheduler.kind: block
tests:
  - {name: host IMEX, expect: pass}
  - {name: not registered, expect: fail, set: {node.gpu.interconnect.fabric_state: incomplete}}
  - {name: registration ended in an error, expect: fail, set: {node.gpu.devices: [{fabric_status: Unknown Error}]}}
  - {name: split tray, expect: fail, set: {node.gpu.interconnect.cliques: [a.1, a.2]}}
  - {name: no channel, expect: fail, set: {node.gpu.interconnect.imex_channels: 0}}
  - {name: ComputeDomains, expect: pass, set: {node.gpu.interconnect.imex_channels: 0, scope.kubernetes: true}}
  - name: Kubernetes without ComputeDomains
    expect: fail
    set: {node.gpu.interconnect.imex_channels: 0, kubernetes.batch.compute_domains: false, scope.kubernetes: true}
  - {name: racks unknown to the scheduler, expect: fail, set: {topology.scheduler.kind: flat}}
  - {name: one rack, expect: pass, set: {fleet.nodes: 18}, drop: [topology]}
  - {name: layout not read, expect: unknown, drop: [topology]}
  - {name: 8-GPU server, expect: not_applicable, set: {node.gpu.rack_scale: false}}
  - {name: no racks, expect: not_applicable, set: {scope.nvl72: false}, drop: [node.gpu]}

fault: rails-missing
title: The node has fewer rails than it should
severity: degraded
# Where a node's own ports do not show how many rails it was built with, only like nodes can show a loss. If they
# have no more, it stays unchecked. Ports with no kind of fabric may be the front end.
when: |
  node.fabric.rails_identified
    ? node.fabric.rail_count < usual.fabric.active_rails && has(usual.fabric.kind) && usual.fabric.kind != 'none'
      && (!has(node.gpu) || !has(node.gpu.count) || node.gpu.count >= usual.gpu.count)
      && (node.fabric.rail_count == 0 || !has(node.fabric.kind) || node.fabric.kind == usual.fabric.kind)
    : node.fabric.active_rails < usual.fabric.active_rails && has(usual.fabric.kind) && usual.fabric.kind != 'none'
      || has(node.fabric.kind) && node.fabric.active_rails < node.fabric.rail_count
part: RDMA adapters
detail: >-
  {{ node.fabric.active_rails }} rails are up, and like nodes have {{ usual.fabric.active_rails }}.
fix: >-
  Compare the node's adapters with a healthy node's. Reseat any that is off the PCI bus, and check the cables of the
  ports that are down.
optional: [node.fabric.kind, usual.fabric.kind]
example:
  node.gpu.count: 8
  node.fabric: {kind: infiniband, rails_identified: true, rail_count: 4, active_rails: 4}
  usual: {gpu: {count: 8}, fabric: {kind: infiniband, active_rails: 8}}
tests:
  - {name: half the adapters have left the bus, expect: fault, parts: [RDMA adapters]}
  - {name: as many as like nodes, expect: healthy, set: {usual.fabric.active_rails: 4}}
  - {name: a smaller node, expect: healthy, set: {node.gpu.count: 4}}
  - {name: one front-end port fewer, expect: healthy, drop: [node.fabric.kind, usual.fabric.kind]}
  - {name: another kind of fabric, expect: healthy, set: {node.fabric.kind: efa}}
  - name: fewer up than like nodes
    expect: fault
    set: {node.fabric.rails_identified: false}
    drop: [node.fabric.rail_count]
  - name: half are down on every node, which may be by design
    expect: unchecked
    set: {node.fabric.rails_identified: false, usual.fabric.active_rails: 4}
    drop: [node.fabric.rail_count]
  - name: a front end with a spare port
    expect: healthy
    set: {node.fabric: {rails_identified: false, active_rails: 1}, usual.fabric.active_rails: 1}

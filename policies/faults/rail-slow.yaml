fault: rail-slow
title: A fabric rail is slow
severity: degraded
applies: has(node.fabric.kind) || !has(node.fabric.rails_identified)
parts: node.fabric.rails
when: |
  part.state == 'Active' && has(part.rate_gbps) && (part.rate_gbps < node.fabric.rail_rate_gbps
    || node.fabric.kind == usual.fabric.kind && part.rate_gbps < usual.fabric.rail_rate_gbps)
part: >-
  {{ part.device }}
detail: >-
  It runs at {{ part.rate_gbps }} Gb/s, and other rails at {{ max([node.fabric.rail_rate_gbps,
  usual.fabric.rail_rate_gbps]) }}.
fix: Reseat or replace the cable and its transceivers, and check the speed of the switch port.
optional: ["node.fabric.rails[].rate_gbps"]
example:
  node.fabric:
    kind: infiniband
    rails_identified: true
    rail_rate_gbps: 400
    rails: [{device: mlx5_0, state: Active, rate_gbps: 400}]
  usual.fabric: {kind: infiniband, rail_rate_gbps: 400}
tests:
  - {name: full rate, expect: healthy}
  - {name: slower than the node's others, expect: fault, set: {node.fabric.rail_rate_gbps: 800}, parts: [mlx5_0]}
  - {name: all slower than like nodes', expect: fault, set: {usual.fabric.rail_rate_gbps: 800}}
  - {name: a down port's rate means nothing, expect: healthy, set: {node.fabric.rails: [{state: Down, rate_gbps: 40}]}}
  - {name: the front end, expect: not_applicable, drop: [node.fabric.kind]}
  - {name: not read, expect: unchecked, drop: [node.fabric]}

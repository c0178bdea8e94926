fault: rail-flapping
title: A fabric rail has gone down many times
severity: watch
applies: has(node.fabric.counters)
parts: node.fabric.counters
when: |
  has(part.link_downed) && part.link_downed >= params.least
  && node.fabric.rails.exists(rail, rail.device == part.device && rail.port == part.port)
  && 2 * size(node.fabric.counters.filter(other, has(other.link_downed)
    && params.times * other.link_downed <= part.link_downed)) >= size(node.fabric.counters) - 1
part: >-
  {{ part.device }}
detail: >-
  The link has gone down {{ part.link_downed }} times, far more than the node's other ports. The counter has no
  date.
count: part.link_downed
fix: Clear the counters. If this one grows again, clean or replace the cable and its transceivers.
optional: ["node.fabric.counters[].link_downed"]
params:
  least: {value: 10, description: A lower count is ignored}
  times: {value: 10, description: How many times the count of half the others it must have}
example:
  node.fabric.rails: [{device: mlx5_0, port: 1}, {device: mlx5_1, port: 1}]
  node.fabric.counters: [{device: mlx5_0, port: 1, link_downed: 10}, {device: mlx5_1, port: 1, link_downed: 100}]
tests:
  - {name: far above the others, expect: fault, parts: [mlx5_1]}
  - {name: not far above, expect: healthy, set: {"node.fabric.counters[0].link_downed": 11}}
  - name: just enough
    expect: fault
    set: {"node.fabric.counters[0].link_downed": 0, "node.fabric.counters[1].link_downed": 10}
  - name: few
    expect: healthy
    set: {"node.fabric.counters[0].link_downed": 0, "node.fabric.counters[1].link_downed": 9}
  - {name: a spare port, expect: healthy, set: {node.fabric.rails: [{device: mlx5_0, port: 1}]}}
  - {name: the rails are not known, expect: unchecked, drop: [node.fabric.rails]}
  - {name: adapters with no such counters, expect: not_applicable, drop: [node.fabric.counters]}

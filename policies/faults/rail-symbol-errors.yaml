fault: rail-symbol-errors
title: A fabric rail has many symbol errors
severity: watch
applies: has(node.fabric.counters)
parts: node.fabric.counters
when: |
  has(part.symbol_error) && part.symbol_error >= params.least
  && node.fabric.rails.exists(rail, rail.device == part.device && rail.port == part.port)
  && 2 * size(node.fabric.counters.filter(other, has(other.symbol_error)
    && params.times * other.symbol_error <= part.symbol_error)) >= size(node.fabric.counters) - 1
part: >-
  {{ part.device }}
detail: >-
  The port has counted {{ part.symbol_error }} symbol errors, far more than the node's other ports. The counter has
  no date.
count: part.symbol_error
fix: Clear the counters. If this one grows again, clean or replace the cable and its transceivers.
optional: ["node.fabric.counters[].symbol_error"]
params:
  least: {value: 100, description: A lower count is ignored}
  times: {value: 10, description: How many times the count of half the others it must have}
example:
  node.fabric.rails: [{device: mlx5_0, port: 1}, {device: mlx5_1, port: 1}]
  node.fabric.counters: [{device: mlx5_0, port: 1, symbol_error: 10}, {device: mlx5_1, port: 1, symbol_error: 100}]
tests:
  - {name: far above the others, expect: fault, parts: [mlx5_1]}
  - {name: not far above, expect: healthy, set: {"node.fabric.counters[0].symbol_error": 11}}
  - name: just enough
    expect: fault
    set: {"node.fabric.counters[0].symbol_error": 0, "node.fabric.counters[1].symbol_error": 100}
  - name: few
    expect: healthy
    set: {"node.fabric.counters[0].symbol_error": 0, "node.fabric.counters[1].symbol_error": 99}
  - {name: a spare port, expect: healthy, set: {node.fabric.rails: [{device: mlx5_0, port: 1}]}}
  - {name: the rails are not known, expect: unchecked, drop: [node.fabric.rails]}
  - {name: adapters with no such counters, expect: not_applicable, drop: [node.fabric.counters]}

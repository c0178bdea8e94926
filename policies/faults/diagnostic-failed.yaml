fault: diagnostic-failed
title: DCGM's diagnostic failed
severity: fatal
applies: has(node.gpu) && has(node.gpu.failed_diagnostics)
parts: node.gpu.failed_diagnostics
when: |
  !(part in params.about_set_up)
part: DCGM test {{ part }}
detail: The test {{ part }} of `dcgmi diag` failed.
fix: Drain the node, and follow the diagnostic's own message for that test.
source: https://docs.nvidia.com/datacenter/dcgm/latest/user-guide/dcgm-diagnostics.html
params:
  about_set_up:
    value: [Persistence Mode, Environment Variables, Graphics Processes]
    description: Tests that fail on sound hardware because of how the diagnostic was run
example: {node.gpu.failed_diagnostics: []}
tests:
  - {name: all passed, expect: healthy}
  - {name: a failure, expect: fault, set: {node.gpu.failed_diagnostics: [GPU Memory]}, parts: [DCGM test GPU Memory]}
  - {name: persistence mode is off, expect: healthy, set: {node.gpu.failed_diagnostics: [Persistence Mode]}}
  - {name: it did not finish, expect: unchecked, partial: [node.gpu.failed_diagnostics]}
  - {name: it was not run, expect: not_applicable, drop: [node.gpu.failed_diagnostics]}

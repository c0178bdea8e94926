fault: gpu-throttled
title: A GPU is slowed by heat or by its power supply
severity: degraded
parts: node.gpu.devices
when: part.throttle_reasons.exists(reason, reason != 'sw_power_cap') && !('throttle_reasons' in part.unsupported)
part: 'GPU {{ has(part.index) ? string(part.index) : part.pci }}'
detail: >-
  {{ has(part.pci) ? "The GPU at " + part.pci : "It" }} has its clocks held down by {{
  part.throttle_reasons.filter(reason, reason != 'sw_power_cap') }}.
fix: >-
  {{ part.throttle_reasons.exists(reason, reason.contains('thermal')) ? 'Check the fans or coolant flow, and the
  seating of the heat sink' : 'Check the power supplies, their cables and the power cap in the BMC' }}.
source: https://docs.nvidia.com/deploy/nvidia-smi/
example:
  node.gpu.vendor: nvidia
  node.gpu.devices: [{index: 3, throttle_reasons: [], unsupported: []}]
tests:
  - {name: a sound GPU, expect: healthy}
  - {name: a faulty GPU, expect: fault, set: {"node.gpu.devices[0].throttle_reasons": [hw_slowdown, hw_power_brake_slowdown]}, parts: [GPU 3]}
  - {name: too hot, expect: fault, set: {"node.gpu.devices[0].throttle_reasons": [sw_thermal_slowdown]}}
  - {name: the power cap under load, expect: healthy, set: {"node.gpu.devices[0].throttle_reasons": [sw_power_cap]}}
  - {name: it has no such reading, expect: healthy, set: {node.gpu.devices: [{unsupported: [throttle_reasons]}]}}
  - {name: the reading failed, expect: unchecked, drop: ["node.gpu.devices[0].throttle_reasons"]}
  - {name: a job hides other GPUs, expect: unchecked, partial: [node.gpu.devices]}

fault: power-limit-low
title: A GPU's power limit is below its default
severity: degraded
parts: node.gpu.devices
when: |
  !('power_limit_w' in part.unsupported) && ('default_power_limit_w' in part.unsupported
    ? part.power_limit_w > 0.0 && node.gpu.devices.exists(gpu,
      !('power_limit_w' in gpu.unsupported) && gpu.power_limit_w > part.power_limit_w && gpu.model == part.model)
    : part.power_limit_w < part.default_power_limit_w)
part: 'GPU {{ has(part.index) ? string(part.index) : part.pci }}'
detail: >-
  {{ has(part.pci) ? "The GPU at " + part.pci : "It" }} is limited to {{ part.power_limit_w }} W, below {{
  has(part.default_power_limit_w) ? 'its default of ' + string(round(part.default_power_limit_w)) + ' W' : 'its
  neighbours' }}.
fix: Restore the limit with `nvidia-smi -pl` or `amd-smi set --power-cap`, and find what lowered it.
source: https://docs.nvidia.com/deploy/nvidia-smi/
example:
  node.gpu.devices: [{index: 3, power_limit_w: 700, default_power_limit_w: 700, unsupported: []}]
tests:
  - {name: the default, expect: healthy}
  - {name: raised, expect: healthy, set: {"node.gpu.devices[0].power_limit_w": 750}}
  - {name: lowered, expect: fault, set: {"node.gpu.devices[0].power_limit_w": 500}, parts: [GPU 3]}
  - name: below a neighbour where no default is stated
    expect: fault
    set:
      node.gpu.devices:
        - {index: 0, model: H100, power_limit_w: 700, unsupported: [default_power_limit_w]}
        - {index: 1, model: H100, power_limit_w: 500, unsupported: [default_power_limit_w]}
        - {index: 2, model: T4, power_limit_w: 70, unsupported: [default_power_limit_w]}
    parts: [GPU 1]
  - {name: a virtual GPU, expect: healthy, set: {node.gpu.devices: [{unsupported: [power_limit_w]}]}}
  - {name: the reading failed, expect: unchecked, drop: ["node.gpu.devices[0].default_power_limit_w"]}

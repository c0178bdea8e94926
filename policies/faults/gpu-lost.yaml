fault: gpu-lost
title: A GPU is lost
severity: fatal
parts: node.gpu.lost
when: part != ''
part: '{{ part.startsWith("GPU") ? part : "GPU " + part }}'
detail: The driver cannot reach this GPU.
fix: Drain the node and power-cycle it. If the GPU is lost again, reseat or replace it.
refutes: [reliability.gpu-off-bus-detection]
source: https://docs.nvidia.com/deploy/xid-errors/
example: {node.gpu.lost: []}
tests:
  - {name: all answer, expect: healthy}
  - {name: one is lost, expect: fault, set: {node.gpu.lost: ["0000:9b:00.0"]}, parts: ["GPU 0000:9b:00.0"]}
  - {name: one with no address, expect: fault, set: {node.gpu.lost: [GPU 2]}, parts: [GPU 2]}
  - {name: a job hides the GPUs, expect: unchecked, drop: [node.gpu.lost]}

fault: gres-missing
title: Slurm offers fewer GPUs than the node has
severity: degraded
applies: has(node.listing) && has(node.listing.gres_gpus)
when: node.listing.gres_gpus < node.gpu.count
part: Slurm GRES
detail: Slurm offers {{ node.listing.gres_gpus }} of the node's {{ node.gpu.count }} GPUs.
fix: Correct Gres in slurm.conf and gres.conf, and restart slurmd.
source: https://slurm.schedmd.com/gres.html
example: {node.listing.gres_gpus: 8, node.gpu.count: 8}
tests:
  - {name: all are offered, expect: healthy}
  - {name: one is left out, expect: fault, set: {node.listing.gres_gpus: 7}, parts: [Slurm GRES]}
  - {name: the node was not read, expect: unchecked, drop: [node.gpu]}
  - {name: no Slurm, expect: not_applicable, drop: [node.listing]}

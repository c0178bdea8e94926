# Fictional, and shaped like the Platinum review of ClusterMAX 2.0.
provider: Quince Systems
edition: "2.0"
profile:
  schedulers: [slurm]
  fabric: infiniband
  expected_nodes: 4
  on_demand: false
  sharp: true
  reseller: false
  managed_database: false
sources:
  - {type: captures, path: captures/, login: captures/login1.txt}
  - {type: file, kind: nccl-tests, path: benchmarks/all_reduce.log}
  - {type: file, kind: nccl-tests, path: benchmarks/alltoall.log}
  - {type: file, kind: nccl-tests, path: benchmarks/sharp.log}
  - {type: file, kind: trials, path: benchmarks/trials.log}
  - {type: drills, path: drills/drills.yaml}
  - {type: file, kind: opensm, path: fabric/opensm.conf}
  - {type: file, kind: opensm, path: fabric/partitions.conf}
  - {type: document, kind: soc2, path: documents/soc2.pdf}
  - {type: document, kind: iso27001, path: documents/iso27001.pdf}
  - {type: document, kind: pentest, path: documents/pentest.pdf}
  - {type: document, kind: sla, path: documents/sla.pdf}
  - {type: terms, path: terms.yaml}
  - {type: answers, path: answers.xlsx}

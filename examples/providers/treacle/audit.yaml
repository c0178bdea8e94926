# Fictional, and shaped like the Silver review of a hyperscaler in ClusterMAX 2.0.
provider: Treacle Cloud
edition: "2.0"
profile:
  schedulers: [slurm]
  fabric: efa
  expected_nodes: 4
  sharp: false
  reseller: false
sources:
  - {type: captures, path: captures/, login: captures/login1.txt}
  - {type: file, kind: nccl-tests, path: benchmarks/all_reduce.log}
  - {type: drills, path: drills/drills.yaml}
  - {type: document, kind: soc2, path: documents/soc2.pdf}
  - {type: terms, path: terms.yaml}

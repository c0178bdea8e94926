# Shaped like the Silver review of a hyperscaler in ClusterMAX 2.0. It has what the review reports, and the
# attestation, isolation and billing terms that any medal implies.
entity: Treacle Cloud Ltd
cluster:
  nodes: 4
  like:
    gpu: H200
    fabric: efa
    virtual_machine: true
    seed: 8
    flaws: [no_fabric_tools, no_active_checks, no_nccl_profiler, local_accounts, small_root]
benchmarks: [trailing_fabric]
logs: [all_reduce.log]
documents: {soc2: soc2-type2}
only_these_clauses: true
clauses:
  order: h200-block
  on-demand: by-the-minute
  billing: reservation
  ownership: rotating
  gpus: blackwell
  scale: large
  slurm: self-service
  kubernetes: ipv4-only
  accounts: scripts
  front-end: address-hungry
  file-system: lustre
  object-store: s3
  dashboards: do-it-yourself

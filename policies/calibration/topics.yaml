# How the findings of a published review become verdicts.
#
# A true finding passes its topic's criteria and a false one fails them. A partial finding (basic, beta, or
# mended during the test) passes those under `least` and does not show those under `full`.
# A criterion that several topics stand for is met if one of them meets it.
topics:
  security-attestation: {least: [security.baseline-attestation]}
  extra-compliance: {full: [security.regulatory-compliance]}
  tenant-isolation:
    least: [security.private-network, security.fabric-partitioned]
    full: [security.frontend-vpc-isolation, security.ib-pkeys]
  patching: {full: [security.container-toolkit-patched, security.gpu-driver-patched]}
  embargo-program: {full: [security.embargo-program]}
  security-posture: {full: [security.staff-access-controlled]}

  self-service: {full: [orchestration.slurm-automated-setup, orchestration.k8s-automated-setup]}
  provisioning: {least: [lifecycle.set-up-works], full: [lifecycle.cluster-provisioning-time]}
  ease-of-use: {full: [lifecycle.documented-path-works]}
  support: {full: [reliability.ticket-owner]}
  data-preload: {full: [lifecycle.data-preload]}
  wan-speed: {full: [lifecycle.download-speed]}
  own-infrastructure: {} # No criterion asks for it, and Gold providers have rented theirs.
  supplier-disclosure: {full: [lifecycle.accurate-marketing]}
  honest-marketing: {full: [lifecycle.accurate-marketing]}

  cluster-offering:
    least: [orchestration.scheduler-offered]
    full: [orchestration.slurm-managed, orchestration.k8s-managed]
  managed-slurm: {least: [orchestration.scheduler-offered], full: [orchestration.slurm-managed]}
  managed-kubernetes: {least: [orchestration.scheduler-offered], full: [orchestration.k8s-managed]}
  slurm-defaults: {full: [orchestration.slurm-commands, orchestration.admin-rights]}
  kubernetes-defaults: {full: [orchestration.kubeconfig-access, orchestration.k8s-gpu-operator]}
  pyxis: {full: [orchestration.slurm-pyxis]}
  topology-conf: {full: [orchestration.slurm-topology]}
  hpc-toolchain: {full: [networking.hpcx-mpi, lifecycle.cuda-toolkit-path]}
  base-image: {full: [lifecycle.drivers-preinstalled, lifecycle.ml-ready-defaults]}
  rbac-sso: {full: [orchestration.rbac-sso]}

  parallel-fs: {full: [storage.parallel-filesystem]}
  object-storage: {full: [storage.object-storage]}
  storage-performance: {full: [storage.small-file-import-time, storage.read-write-performance]}

  rdma-fabric: {full: [networking.rdma-fabric]}
  gpudirect-rdma: {least: [lifecycle.gpudirect-rdma, lifecycle.pcie-acs-disabled]}
  nccl-performance: {least: [networking.fabric-benchmarked], full: [networking.nccl-bandwidth]}
  training-performance: {full: [networking.training-throughput]}
  sharp: {full: [networking.sharp]}
  nccl-profiling: {full: [networking.nccl-monitoring-plugin]}

  burn-in: {full: [monitoring.burn-in-published]}
  passive-health-checks: {least: [monitoring.gpu-health-checks], full: [monitoring.passive-health-checks]}
  active-health-checks: {full: [monitoring.active-health-checks]}
  fault-detection: {full: [reliability.fault-detection-time]}
  auto-node-replacement:
    least: [reliability.timely-repair]
    full: [reliability.automatic-replacement, reliability.automatic-drain]
  observed-reliability: {least: [reliability.fleet-healthy], full: [reliability.network-stability, reliability.failure-rate]}
  sla: {full: [reliability.sla-uptime, reliability.sla-credits]}
  dashboards: {least: [monitoring.gpu-dashboard], full: [monitoring.managed-dashboards]}

  price: {full: [pricing.gpu-hour-price]}
  flexible-terms: {full: [pricing.contract-terms]}
  fair-billing: {least: [pricing.no-billing-while-unusable]}
  vendor-partnership: {full: [partnerships.gpu-vendor-investment, partnerships.nvidia-cloud-partner]}

  modern-gpus: {least: [availability.modern-gpus]}
  next-gen-gpus: {full: [availability.latest-gpus]} # The critical criterion asks only for a plan.
  capacity: {least: [availability.gpus-rentable], full: [availability.capacity-on-hand]}
  on-demand: {full: [pricing.on-demand-and-spot]}
  scale-experience: {full: [availability.scale-experience]}

# Reviews report what is broken and credit what is good. So these, like the critical criteria, are met unless a
# finding fails them. Any other criterion of a gate is not met unless a finding shows it.
met_unless_reported:
  - security.no-container-only-isolation
  - security.private-network
  - security.fabric-partitioned
  - security.roce-tenant-isolation
  - reliability.fleet-usable
  - reliability.fleet-healthy
  - networking.fabric-benchmarked
  - lifecycle.set-up-works
  - orchestration.scheduler-offered
  - availability.gpus-rentable

# Any finding on one of these topics, good or bad, shows that the reviewers had a running tenancy.
shown_by_testing:
  availability.gpus-rentable: [nccl-performance, training-performance, storage-performance, wan-speed, fault-detection]

# What a buyer would type from the provider's papers. Each quote is checked against them.

documents:
  handbook: documents/handbook.pdf
  msa: documents/msa.pdf
  quote: documents/quote.pdf

offering.stage:
  value: generally-available
  document: handbook
  quote: 'H200, B200 and GB200 clusters are generally available in our North and South regions.'

offering.gpu_families:
  value: [H200, B200, GB200]
  document: handbook
  quote: 'H200, B200 and GB200 clusters are generally available in our North and South regions.'

offering.gpu_regions:
  value: [North, South]
  document: handbook
  quote: 'H200, B200 and GB200 clusters are generally available in our North and South regions.'

provider.standing.largest_cluster_gpus:
  value: 8192
  document: handbook
  quote: 'The largest single cluster that we run in production has 8,192 GPUs.'

offering.slurm:
  stage: generally-available
  automated_setup: true
  provider_operated: true
  self_service: [create, resize, reconfigure]
  document: handbook
  quote: 'Managed Slurm is generally available. You create, resize and reconfigure a cluster from the console or Terraform, and we run its control plane, upgrades and repairs.'

offering.kubernetes:
  stage: generally-available
  automated_setup: true
  provider_operated: true
  self_service: [create, resize, reconfigure]
  autoscaling: false
  document: handbook
  quote: 'Managed Kubernetes is generally available. You create, resize and reconfigure a cluster from the console, and we run its control plane. GPU pools have no autoscaling.'

provider.access:
  self_service_users: true
  single_sign_on: true
  roles: 4
  ssh_keys_distributed: true
  root_on_request: true
  file_ownership_kept: true
  file_acls: true
  storage_identity_policies: true
  document: handbook
  quote: 'You add users yourself, in one of 4 roles, and they sign in through your OIDC provider. A registered SSH key reaches every node, and you have root. Shared file systems keep ownership and ACLs, and buckets take a policy for each identity.'

audit_log:
  events: [create, start, stop, delete, role_change, login, failed_login, billing]
  fields: [user_id, source_ip, action, target, time, outcome]
  api_filters: [resource_type, project, user, date]
  retention_days: 365
  exportable: true
  open_to_all_members: false
  charged: false
  document: handbook
  quote: 'The audit log records creating, starting, stopping and deleting, role changes, logins, failed logins and billing changes, each with user, address, action, target, time and outcome. Administrators query it free of charge by resource type, project, user and date. It is kept for 365 days and can be exported.'

fabric:
  oversubscription: 1
  rail_aligned_percent: 100
  pod_nodes: 32
  document: handbook
  quote: 'The fabric is 1:1 non-blocking and 100% rail-aligned, in pods of 32 nodes.'

tenancy.network:
  private: true
  storage_private: true
  open_ingress: []
  offload_card: BlueField
  document: handbook
  quote: 'Your machines and file systems are in a private network of your own, enforced by BlueField cards, with no port open to the internet.'

provider.tooling:
  collective_test_script: true
  collective_reference_numbers: true
  collective_profiler: true
  collective_profiler_view: true
  document: handbook
  quote: 'Every cluster comes with a collective benchmark and the bandwidth to expect. A profiler shows the collectives of live jobs, rank by rank.'

storage.file_systems:
  value: [{name: data, product: lustre, parallel: true, throughput_mb_s: 20000}]
  document: handbook
  quote: 'Every node mounts data, a parallel Lustre file system that is provisioned for 20,000 MB/s.'

provider.tooling.shared_storage_mounted:
  value: true
  document: handbook
  quote: 'Every node mounts data, a parallel Lustre file system that is provisioned for 20,000 MB/s.'

storage:
  object_interface: s3
  retention_locks: true
  cross_region_copies: true
  volume_snapshots: true
  document: handbook
  quote: 'The object store speaks S3, and offers retention locks and replication to another region. Volumes can be snapshotted through the API.'

storage.backups:
  file_systems: true
  buckets: true
  encrypted: true
  customer_keys: true
  document: handbook
  quote: 'File systems and buckets are backed up on your schedule, encrypted with your own key. One page shows all backup jobs, and a failure raises an alert. We last tested a restore on 6 October 2026.'

provider.storage:
  backup_status_view: true
  backup_alerts: true
  last_restore_test_on: 2026-10-06
  document: handbook
  quote: 'File systems and buckets are backed up on your schedule, encrypted with your own key. One page shows all backup jobs, and a failure raises an alert. We last tested a restore on 6 October 2026.'

provider.storage.tiers:
  value: [{name: File, durability_percent: 99.9999, availability_percent: 99.9, published: [throughput, iops, latency, size, clients]}, {name: Object, durability_percent: 99.9999, availability_percent: 99.9, published: [throughput, iops, latency, size, clients]}]
  document: handbook
  quote: 'Both tiers, File and Object, promise 99.9999% durability and 99.9% availability. We publish the throughput, IOPS and latency of each, with the size and number of clients measured.'

provider.storage.checkpoint_protection:
  value: erasure-coding
  document: handbook
  quote: 'Checkpoints are erasure-coded across a zone. The file system grows without downtime, and you may benchmark it at any size.'

provider.storage.checkpoint_scope:
  value: zone
  document: handbook
  quote: 'Checkpoints are erasure-coded across a zone. The file system grows without downtime, and you may benchmark it at any size.'

provider.storage.grows_online:
  value: true
  document: handbook
  quote: 'Checkpoints are erasure-coded across a zone. The file system grows without downtime, and you may benchmark it at any size.'

provider.storage.customer_may_benchmark:
  value: true
  document: handbook
  quote: 'Checkpoints are erasure-coded across a zone. The file system grows without downtime, and you may benchmark it at any size.'

provider.burn_in:
  days: 28
  whole_cluster: true
  high_temperature: true
  weak_nodes_held_back: true
  published: [tests, durations, pass-marks]
  report_shared: true
  document: handbook
  quote: 'Before handover the whole cluster runs hot for 28 days, and nodes below the reference numbers are held back. The tests, their durations and their pass marks are public, and you get your cluster''s report.'

provider.scheduled_tests:
  kinds: [gpu-diagnostic, host-device-bandwidth, gpu-stress, local-collectives, local-collectives-over-nics, pairwise-rdma, multi-node-job]
  against_references: true
  corruption_interval_days: 7
  training_run_compared: true
  document: handbook
  quote: 'Idle nodes run a long GPU diagnostic, host-to-device bandwidth, a stress test, collectives within the node and over its adapters, pairwise RDMA and a multi-node job, all against reference numbers. Every 7 days a short training run must match a reference loss and speed.'

provider.analytics:
  finds_outliers: true
  traces_common_causes: true
  extra_sensors: true
  prediction_inputs: [memory errors, link quality]
  prediction_action: drain
  document: handbook
  quote: 'We compare nodes across the fleet, with sensors of our own, and trace simultaneous errors to their switch or cable. A model reads memory errors and link quality, and drains the nodes that it expects to fail.'

monitoring.offered_interval_s:
  value: 15
  document: handbook
  quote: 'Every 15 seconds we collect GPU power, memory, SM activity and occupancy; CPU and memory use; GPU, CPU, adapter and transceiver temperatures; fan speeds; and PCIe, interconnect and fabric throughput.'

monitoring.offered_series:
  value: [gpu_power, gpu_memory, sm_active, sm_occupancy, cpu, memory, gpu_temperature, cpu_temperature, nic_temperature, transceiver_temperature, fans, pcie_throughput, interconnect_throughput, fabric_throughput]
  document: handbook
  quote: 'Every 15 seconds we collect GPU power, memory, SM activity and occupancy; CPU and memory use; GPU, CPU, adapter and transceiver temperatures; fan speeds; and PCIe, interconnect and fabric throughput.'

monitoring:
  console_views: [cluster, node, gpu, fabric, job, node_state, last_check]
  job_labels: true
  retention_days: 90
  gpu_alert_rules: 24
  notifies: true
  tenant_can_add_rules: true
  document: handbook
  quote: 'The console has views of the cluster, its nodes, GPUs, fabric and jobs, and shows each node''s state and last check. Metrics carry job labels and are kept for 90 days. Our 24 GPU alert rules notify you, and you can add your own.'

provider.service.notices:
  value: [{gives_cause: true, gives_steps: true, gives_end: true}, {gives_cause: true, gives_steps: true, gives_end: true}, {gives_cause: true, gives_steps: true, gives_end: true}]
  document: handbook
  quote: 'Our last three maintenance notices each gave the cause, the steps and the expected end. No node has been taken away or upgraded without notice.'

provider.service.unannounced_changes:
  value: 0
  document: handbook
  quote: 'Our last three maintenance notices each gave the cause, the steps and the expected end. No node has been taken away or upgraded without notice.'

tenancy.encryption:
  at_rest: true
  in_transit: true
  document: handbook
  quote: 'All volumes, file systems and buckets are encrypted at rest, and all traffic in transit.'

provider.security.vulnerabilities:
  deadlines_by_severity: true
  advisory_channel: true
  reporting_contact: true
  embargo_programs: [nvidia]
  rollout_automated: true
  last_fix_released_on: 2026-09-09
  last_rollout_done_on: 2026-09-10
  document: handbook
  quote: 'Our patch policy sets deadlines by severity. Advisories go to a mailing list, and security.txt gives our contact. NVIDIA gives us advance notice. Our pipeline took the fix of 9 September 2026 to the whole fleet by 10 September 2026.'

provider.security.management_network:
  separate: true
  ports_isolated: true
  customer_access: restricted-jump-host
  document: handbook
  quote: 'Management ports are on a separate network, and cannot reach one another. Large customers reach their own through a restricted jump host.'

provider.security.wiping:
  reimaged: true
  disks_erased: true
  dpu_reflashed: true
  document: handbook
  quote: 'After each customer or repair, automation erases the disks, reflashes the DPU and re-images the node. It attests its firmware before it is given work.'

provider.tooling.device_attestation:
  value: true
  document: handbook
  quote: 'After each customer or repair, automation erases the disks, reflashes the DPU and re-images the node. It attests its firmware before it is given work.'

provider.security.development:
  threat_model: true
  scans: [secrets, static, dependencies, dynamic, firmware, cloud-posture]
  fix_deadlines: true
  hardened_images: true
  data_loss_prevention: true
  document: handbook
  quote: 'We keep a threat model, harden our images and use data-loss prevention. Secrets, source, dependencies, running services, firmware and cloud posture are scanned continuously, and findings have deadlines.'

provider.standing.programs:
  value: [nvidia-cloud-partner, nvidia-exemplar-cloud, schedmd]
  document: handbook
  quote: 'We are an NVIDIA Cloud Partner and Exemplar Cloud, and have a support contract with SchedMD.'

provider.standing:
  integrations: [Terraform provider, SkyPilot]
  events: [2026-11-17]
  features_shipped_first: [fabric health for each job]
  customer_references: 5
  document: handbook
  quote: 'We maintain a Terraform provider and a SkyPilot integration, and spoke at a supercomputing conference on 17 November 2026. We were first to show fabric health for each job, and 5 customers will confirm that we act on feedback.'

contract.delivery:
  commitment: fixed-date
  due_on: 2027-02-01
  may_terminate_if_late: true
  acceptance_test: true
  document: msa
  quote: 'The Provider shall deliver the Cluster by 1 February 2027. Delivery is complete when the Cluster passes the Acceptance Test in the Order. If it is late, the Customer may terminate without charge.'

contract.billing:
  starts: acceptance
  during_outage: stopped
  document: msa
  quote: 'Charges begin on acceptance, and stop for any Node that is down with a hardware fault.'

contract.growth:
  can_add_nodes: true
  can_renew: true
  price_and_notice_stated: true
  document: msa
  quote: 'On thirty days'' notice the Customer may add Nodes or renew the term, at the price in the Order.'

contract.spares:
  nodes: 4
  tested: true
  same_fabric: true
  document: msa
  quote: The Provider shall keep 4 tested spare Nodes on the Customer's fabric.

contract.isolation:
  ethernet_segments: true
  infiniband_keys: [pkey, am, sm, m, cc, vs]
  document: msa
  quote: 'Each customer has its own Ethernet segment and InfiniBand partition key. The Provider shall set the M, SM, VS, CC and AM keys.'

tenancy.separation:
  value: host
  document: msa
  quote: 'Each Node is a whole host that no other customer uses, and so is its NVLink or xGMI domain.'

provider.security.nvlink_domains:
  value: exclusive
  document: msa
  quote: 'Each Node is a whole host that no other customer uses, and so is its NVLink or xGMI domain.'

provider.security.staff_access:
  customer_approval: true
  personal_accounts: true
  recorded: true
  phishing_resistant_mfa: true
  device_checks: true
  document: msa
  quote: 'The Provider''s staff enter the Cluster only with the Customer''s approval, under their own names, from checked devices and with hardware security keys. Their commands are recorded.'

provider.service:
  named_owner: true
  engineers_cost_extra: false
  own_technicians: true
  document: msa
  quote: 'Each ticket has one named owner until it is closed. Engineers are reached at no extra cost, and the site technicians are the Provider''s employees.'

contract.order:
  family: B200
  gpus: 1024
  gpus_per_node: 8
  per_gpu_hour: 3.0
  currency: USD
  starts_on: 2027-02-01
  term_months: 12
  prepaid_percent: 10
  document: quote
  quote: '1,024 B200 GPUs in nodes of 8, at USD 3.00 per GPU-hour, for 12 months from 1 February 2027, with 10% paid in advance.'

contract.terms_offered_months:
  value: [12, 36]
  document: quote
  quote: We offer terms of 12 and 36 months only.

offering:
  on_demand: false
  future_reservations: true
  document: quote
  quote: 'All capacity is reserved, and can be booked for a later date. Nothing is rented on demand.'

contract.onboarding:
  fees_listed: true
  timeline_given: true
  storage_days_ahead: 14
  document: quote
  quote: 'This quotation lists every one-off fee. Burn-in ends in the week before handover, and your storage opens 14 days before GPU charges begin.'

contract.itemisation:
  compute: included
  storage: priced
  network: included
  document: quote
  quote: 'CPUs, memory, power, local disks and the fabric are included. Shared storage is priced below.'

prices.storage:
  value: [{kind: file, per_unit_month: 0.12, unit: GiB, currency: USD}, {kind: object, per_unit_month: 0.04, unit: GiB, currency: USD}]
  document: quote
  quote: 'The shared file system costs USD 0.12 per GiB a month, and object storage USD 0.04 per GiB a month.'

prices.egress:
  free_units: 0
  bands: [{from_units: 0, per_unit: 0}]
  unit: GiB
  currency: USD
  document: quote
  quote: 'Data transfer out costs USD 0 per GiB, whatever the volume, and there is no fee for leaving.'

offering.exit_fee:
  value: false
  document: quote
  quote: 'Data transfer out costs USD 0 per GiB, whatever the volume, and there is no fee for leaving.'

contract.fees:
  support_percent: 0
  monthly: 0
  setup: 0
  exit: 0
  exit_egress_waived: false
  document: quote
  quote: 'Support and the control plane are included. There are no monthly, set-up or exit fees.'

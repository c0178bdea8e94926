title: Service Handbook
sections:
  What we offer:
    gpus:
      blackwell:
        says: H200, B200 and GB200 clusters are generally available in our North and South regions.
        facts:
          offering.stage: generally-available
          offering.gpu_families: [H200, B200, GB200]
          offering.gpu_regions: [North, South]
      b200:
        says: H100 and B200 clusters are generally available in our one region, Central.
        facts:
          offering.stage: generally-available
          offering.gpu_families: [H100, B200]
          offering.gpu_regions: [Central]
      instinct:
        says: MI300X and MI355X clusters are generally available in our East and West regions.
        facts:
          offering.stage: generally-available
          offering.gpu_families: [MI300X, MI355X]
          offering.gpu_regions: [East, West]
      hopper:
        says: H100 clusters are generally available in our one region, Central. B200 will follow next year.
        facts:
          offering.stage: generally-available
          offering.gpu_families: [H100]
          offering.planned_gpu_families: [B200]
          offering.gpu_regions: [Central]
    roadmap:
      dated:
        says: B200 and GB200 are available now. B300 follows in 2027-Q1 and GB300 in 2027-Q2. We do not plan to offer MI355X.
        facts:
          provider.standing.roadmap:
            - {family: B200, status: available}
            - {family: GB200, status: available}
            - {family: B300, status: dated, quarter: 2027-Q1}
            - {family: GB300, status: dated, quarter: 2027-Q2}
            - {family: MI355X, status: not-planned}
    scale:
      large:
        says: The largest single cluster that we run in production has 8,192 GPUs.
        facts: {provider.standing.largest_cluster_gpus: 8192}
      medium:
        says: The largest single cluster that we run in production has 2,048 GPUs.
        facts: {provider.standing.largest_cluster_gpus: 2048}
      small:
        says: The largest single cluster that we have run in production has 512 GPUs.
        facts: {provider.standing.largest_cluster_gpus: 512}
    slurm:
      self-service:
        says: Managed Slurm is generally available. You create, resize and reconfigure a cluster from the console or Terraform, and we run its control plane, upgrades and repairs.
        facts:
          offering.slurm: {stage: generally-available, automated_setup: true, provider_operated: true, self_service: [create, resize, reconfigure]}
      by-ticket:
        says: Managed Slurm is generally available. Our engineers build and change each cluster by hand, on a ticket, and run it for you.
        facts:
          offering.slurm: {stage: generally-available, automated_setup: false, provider_operated: true, self_service: []}
    kubernetes:
      managed:
        says: Managed Kubernetes is generally available, with autoscaling GPU pools and IPv6. You create, resize and reconfigure a cluster from the console or Terraform, and we run its control plane.
        facts:
          offering.kubernetes: {stage: generally-available, automated_setup: true, provider_operated: true, self_service: [create, resize, reconfigure], autoscaling: true, ipv6: true}
      not-offered:
        says: We do not offer Kubernetes, nor any form of autoscaling.
        facts: {offering.kubernetes: {stage: none, autoscaling: false}}
      fixed-size:
        says: Managed Kubernetes is generally available. You create, resize and reconfigure a cluster from the console, and we run its control plane. GPU pools have no autoscaling.
        facts:
          offering.kubernetes: {stage: generally-available, automated_setup: true, provider_operated: true, self_service: [create, resize, reconfigure], autoscaling: false}
      ipv4-only:
        says: Managed Kubernetes is generally available, and we run its control plane. You create a cluster from the console. It has no IPv6.
        facts:
          offering.kubernetes: {stage: generally-available, automated_setup: true, provider_operated: true, ipv6: false}
    accounts:
      single-sign-on:
        says: You add users yourself, in one of 4 roles, and they sign in through your OIDC provider. A registered SSH key reaches every node, and you have root. Shared file systems keep ownership and ACLs, and buckets take a policy for each identity.
        facts:
          provider.access: {self_service_users: true, single_sign_on: true, roles: 4, ssh_keys_distributed: true, root_on_request: true, file_ownership_kept: true, file_acls: true, storage_identity_policies: true}
      one-account:
        says: Your team shares a single role, without single sign-on. Send us a ticket to add a user, and copy SSH keys to the nodes yourself.
        facts: {provider.access: {self_service_users: false, single_sign_on: false, roles: 1, ssh_keys_distributed: false}}
      scripts:
        says: You have root, and add users with a script of ours. There is no single sign-on until you connect an identity provider yourself.
        facts: {provider.access: {root_on_request: true, single_sign_on: false}}
    audit-log:
      full:
        says: The audit log records creating, starting, stopping and deleting, role changes, logins, failed logins and billing changes, each with user, address, action, target, time and outcome. Administrators query it free of charge by resource type, project, user and date. It is kept for 365 days and can be exported.
        facts:
          audit_log:
            events: [create, start, stop, delete, role_change, login, failed_login, billing]
            fields: [user_id, source_ip, action, target, time, outcome]
            api_filters: [resource_type, project, user, date]
            retention_days: 365
            exportable: true
            open_to_all_members: false
            charged: false
      basic:
        says: The console lists who created or deleted a machine, and when, for 30 days. The list has no API and cannot be exported.
        facts:
          audit_log: {events: [create, delete], fields: [user_id, action, time], api_filters: [], retention_days: 30, exportable: false}
  Network:
    fabric-design:
      non-blocking:
        says: The fabric is 1:1 non-blocking and 100% rail-aligned, in pods of 32 nodes.
        facts: {fabric: {oversubscription: 1, rail_aligned_percent: 100, pod_nodes: 32}}
      oversubscribed:
        says: The fabric is oversubscribed 3:1 between leaf and spine.
        facts: {fabric.oversubscription: 3}
    front-end:
      private:
        says: Your machines and file systems are in a private network of your own, enforced by BlueField cards, with no port open to the internet.
        facts: {tenancy.network: {private: true, storage_private: true, open_ingress: [], offload_card: BlueField}}
      address-hungry:
        says: Your machines and file systems are in a private network of your own, with no port open to the internet. The default subnet holds 100% of the GPU nodes, and each takes 75 of its 256 addresses.
        facts:
          tenancy.network: {private: true, storage_private: true, open_ingress: [], subnets: [{name: default, addresses: 256, ips_per_node: 75, nodes_percent: 100}]}
    collectives:
      profiled:
        says: Every cluster comes with a collective benchmark and the bandwidth to expect. A profiler shows the collectives of live jobs, rank by rank.
        facts:
          provider.tooling: {collective_test_script: true, collective_reference_numbers: true, collective_profiler: true, collective_profiler_view: true}
  Storage:
    file-system:
      lustre:
        says: Every node mounts data, a parallel Lustre file system that is provisioned for 20,000 MB/s.
        facts:
          storage.file_systems: [{name: data, product: lustre, parallel: true, throughput_mb_s: 20000}]
          provider.tooling.shared_storage_mounted: true
    object-store:
      full:
        says: The object store speaks S3, and offers retention locks and replication to another region. Volumes can be snapshotted through the API.
        facts: {storage: {object_interface: s3, retention_locks: true, cross_region_copies: true, volume_snapshots: true}}
      plain:
        says: The object store speaks S3. It has no retention locks or replication, and volumes have no snapshots.
        facts: {storage: {object_interface: s3, retention_locks: false, cross_region_copies: false, volume_snapshots: false}}
      s3:
        says: The object store speaks S3.
        facts: {storage.object_interface: s3}
    backups:
      scheduled:
        says: File systems and buckets are backed up on your schedule, encrypted with your own key. One page shows all backup jobs, and a failure raises an alert. We last tested a restore on 6 October 2026.
        facts:
          storage.backups: {file_systems: true, buckets: true, encrypted: true, customer_keys: true}
          provider.storage: {backup_status_view: true, backup_alerts: true, last_restore_test_on: 2026-10-06}
      your-own:
        says: We do not back up file systems or buckets.
        facts: {storage.backups: {file_systems: false, buckets: false}}
    storage-tiers:
      published:
        says: Both tiers, File and Object, promise 99.9999% durability and 99.9% availability. We publish the throughput, IOPS and latency of each, with the size and number of clients measured.
        facts:
          provider.storage.tiers:
            - {name: File, durability_percent: 99.9999, availability_percent: 99.9, published: [throughput, iops, latency, size, clients]}
            - {name: Object, durability_percent: 99.9999, availability_percent: 99.9, published: [throughput, iops, latency, size, clients]}
    checkpoints:
      erasure-coded:
        says: Checkpoints are erasure-coded across a zone. The file system grows without downtime, and you may benchmark it at any size.
        facts:
          provider.storage.checkpoint_protection: erasure-coding
          provider.storage.checkpoint_scope: zone
          provider.storage.grows_online: true
          provider.storage.customer_may_benchmark: true
  Keeping nodes healthy:
    burn-in:
      published:
        says: Before handover the whole cluster runs hot for 28 days, and nodes below the reference numbers are held back. The tests, their durations and their pass marks are public, and you get your cluster's report.
        facts:
          provider.burn_in: {days: 28, whole_cluster: true, high_temperature: true, weak_nodes_held_back: true, published: [tests, durations, pass-marks], report_shared: true}
      private:
        says: Before handover the whole cluster runs hot for 21 days, and nodes below the reference numbers are held back. The procedure and its reports are confidential.
        facts:
          provider.burn_in: {days: 21, whole_cluster: true, high_temperature: true, weak_nodes_held_back: true, published: [], report_shared: false}
      brief:
        says: Each node is tested on its own for 2 days before handover. We keep no report.
        facts: {provider.burn_in: {days: 2, whole_cluster: false, report_shared: false}}
    scheduled-tests:
      thorough:
        says: Idle nodes run a long GPU diagnostic, host-to-device bandwidth, a stress test, collectives within the node and over its adapters, pairwise RDMA and a multi-node job, all against reference numbers. Every 7 days a short training run must match a reference loss and speed.
        facts:
          provider.scheduled_tests:
            kinds: [gpu-diagnostic, host-device-bandwidth, gpu-stress, local-collectives, local-collectives-over-nics, pairwise-rdma, multi-node-job]
            against_references: true
            corruption_interval_days: 7
            training_run_compared: true
    analytics:
      fleet-wide:
        says: We compare nodes across the fleet, with sensors of our own, and trace simultaneous errors to their switch or cable. A model reads memory errors and link quality, and drains the nodes that it expects to fail.
        facts:
          provider.analytics: {finds_outliers: true, traces_common_causes: true, extra_sensors: true, prediction_inputs: [memory errors, link quality], prediction_action: drain}
    metrics:
      detailed:
        says: Every 15 seconds we collect GPU power, memory, SM activity and occupancy; CPU and memory use; GPU, CPU, adapter and transceiver temperatures; fan speeds; and PCIe, interconnect and fabric throughput.
        facts:
          monitoring.offered_interval_s: 15
          monitoring.offered_series: [gpu_power, gpu_memory, sm_active, sm_occupancy, cpu, memory, gpu_temperature, cpu_temperature, nic_temperature, transceiver_temperature, fans, pcie_throughput, interconnect_throughput, fabric_throughput]
      basic:
        says: Every 5 minutes we collect GPU utilisation, power and temperature.
        facts:
          monitoring.offered_interval_s: 300
          monitoring.offered_series: [gpu_utilization, gpu_power, gpu_temperature]
    dashboards:
      managed:
        says: The console has views of the cluster, its nodes, GPUs, fabric and jobs, and shows each node's state and last check. Metrics carry job labels and are kept for 90 days. Our 24 GPU alert rules notify you, and you can add your own.
        facts:
          monitoring: {console_views: [cluster, node, gpu, fabric, job, node_state, last_check], job_labels: true, retention_days: 90, gpu_alert_rules: 24, notifies: true, tenant_can_add_rules: true}
      do-it-yourself:
        says: Dashboards and alerts are yours to set up. We send no notifications.
        facts: {monitoring: {do_it_yourself: true, notifies: false}}
    notices:
      informative:
        says: Our last three maintenance notices each gave the cause, the steps and the expected end. No node has been taken away or upgraded without notice.
        facts:
          provider.service.notices:
            - {gives_cause: true, gives_steps: true, gives_end: true}
            - {gives_cause: true, gives_steps: true, gives_end: true}
            - {gives_cause: true, gives_steps: true, gives_end: true}
          provider.service.unannounced_changes: 0
  Security:
    encryption:
      everywhere:
        says: All volumes, file systems and buckets are encrypted at rest, and all traffic in transit.
        facts: {tenancy.encryption: {at_rest: true, in_transit: true}}
    patching:
      nvidia-embargo:
        says: Our patch policy sets deadlines by severity. Advisories go to a mailing list, and security.txt gives our contact. NVIDIA gives us advance notice. Our pipeline took the fix of 9 September 2026 to the whole fleet by 10 September 2026.
        facts:
          provider.security.vulnerabilities: {deadlines_by_severity: true, advisory_channel: true, reporting_contact: true, embargo_programs: [nvidia], rollout_automated: true, last_fix_released_on: 2026-09-09, last_rollout_done_on: 2026-09-10}
      amd-embargo:
        says: Our patch policy sets deadlines by severity. Advisories go to a mailing list, and security.txt gives our contact. AMD gives us advance notice. Our pipeline took the fix of 9 September 2026 to the whole fleet by 11 September 2026.
        facts:
          provider.security.vulnerabilities: {deadlines_by_severity: true, advisory_channel: true, reporting_contact: true, embargo_programs: [amd], rollout_automated: true, last_fix_released_on: 2026-09-09, last_rollout_done_on: 2026-09-11}
      by-hand:
        says: Our patch policy sets deadlines by severity. Advisories go to a mailing list, and security.txt gives our contact. We patch by hand, once a vendor has published its fix.
        facts:
          provider.security.vulnerabilities: {deadlines_by_severity: true, advisory_channel: true, reporting_contact: true, embargo_programs: [], rollout_automated: false}
    management-network:
      separate:
        says: Management ports are on a network that customers cannot reach, and cannot reach one another.
        facts: {provider.security.management_network: {separate: true, ports_isolated: true, customer_access: none}}
      jump-host:
        says: Management ports are on a separate network, and cannot reach one another. Large customers reach their own through a restricted jump host.
        facts: {provider.security.management_network: {separate: true, ports_isolated: true, customer_access: restricted-jump-host}}
    wiping:
      automatic:
        says: After each customer or repair, automation erases the disks, reflashes the DPU and re-images the node. It attests its firmware before it is given work.
        facts:
          provider.security.wiping: {reimaged: true, disks_erased: true, dpu_reflashed: true}
          provider.tooling.device_attestation: true
    development:
      scanned:
        says: We keep a threat model, harden our images and use data-loss prevention. Secrets, source, dependencies, running services, firmware and cloud posture are scanned continuously, and findings have deadlines.
        facts:
          provider.security.development: {threat_model: true, scans: [secrets, static, dependencies, dynamic, firmware, cloud-posture], fix_deadlines: true, hardened_images: true, data_loss_prevention: true}
    regimes:
      commercial:
        says: We sign GDPR and HIPAA agreements and are attested for PCI DSS. We hold no government authorisation.
        facts: {provider.security.regimes: [gdpr, pci-dss, hipaa], provider.security.authorisations: []}
  About us:
    partners:
      nvidia:
        says: We are an NVIDIA Cloud Partner and Exemplar Cloud, and have a support contract with SchedMD.
        facts: {provider.standing.programs: [nvidia-cloud-partner, nvidia-exemplar-cloud, schedmd]}
      amd:
        says: We belong to the AMD Cloud Alliance, and have a support contract with SchedMD.
        facts: {provider.standing.programs: [amd-cloud-alliance, schedmd]}
      independent:
        says: We belong to no vendor's partner programme, and have made no MLPerf submission.
        facts: {provider.standing.programs: [], provider.standing.mlperf_training_submissions: 0}
    community:
      active:
        says: We maintain a Terraform provider and a SkyPilot integration, and spoke at a supercomputing conference on 17 November 2026. We were first to show fabric health for each job, and 5 customers will confirm that we act on feedback.
        facts:
          provider.standing: {integrations: [Terraform provider, SkyPilot], events: [2026-11-17], features_shipped_first: [fabric health for each job], customer_references: 5}
    tuning:
      engineers:
        says: Our performance engineers tune customers' models, with a median gain of 12% in the cases that we publish.
        facts: {provider.service.tuning_offers: [engineering-service], provider.service.tuning_gain_percent: 12}

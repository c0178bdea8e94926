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
  ipv6: false
  document: handbook
  quote: 'Managed Kubernetes is generally available, and we run its control plane. You create a cluster from the console. It has no IPv6.'

provider.access:
  root_on_request: true
  single_sign_on: false
  document: handbook
  quote: 'You have root, and add users with a script of ours. There is no single sign-on until you connect an identity provider yourself.'

tenancy.network:
  private: true
  storage_private: true
  open_ingress: []
  subnets: [{name: default, addresses: 256, ips_per_node: 75, nodes_percent: 100}]
  document: handbook
  quote: 'Your machines and file systems are in a private network of your own, with no port open to the internet. The default subnet holds 100% of the GPU nodes, and each takes 75 of its 256 addresses.'

storage.file_systems:
  value: [{name: data, product: lustre, parallel: true, throughput_mb_s: 20000}]
  document: handbook
  quote: 'Every node mounts data, a parallel Lustre file system that is provisioned for 20,000 MB/s.'

provider.tooling.shared_storage_mounted:
  value: true
  document: handbook
  quote: 'Every node mounts data, a parallel Lustre file system that is provisioned for 20,000 MB/s.'

storage.object_interface:
  value: s3
  document: handbook
  quote: The object store speaks S3.

monitoring:
  do_it_yourself: true
  notifies: false
  document: handbook
  quote: Dashboards and alerts are yours to set up. We send no notifications.

contract.billing:
  starts: fixed-date
  during_outage: credited
  document: msa
  quote: A reservation is charged from its start date. Hours in which a Node is down with a hardware fault are credited.

provider.service.named_owner:
  value: false
  document: msa
  quote: 'A case has no named owner, and passes to the engineers on duty in each time zone.'

contract.order:
  family: H200
  gpus: 32
  gpus_per_node: 8
  per_gpu_hour: 4.1
  currency: USD
  starts_on: 2026-11-09
  term_months: 1
  prepaid_percent: 100
  document: quote
  quote: 'A block of 32 H200 GPUs in nodes of 8, at USD 4.10 per GPU-hour, for 1 month from 9 November 2026, with 100% paid in advance.'

offering:
  on_demand: true
  billing_step_s: 60
  future_reservations: true
  document: quote
  quote: 'Further nodes can be rented on demand, billed in steps of 60 seconds, or booked for a later date.'

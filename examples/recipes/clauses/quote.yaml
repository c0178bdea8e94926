title: Quotation
sections:
  The offer:
    order:
      b200-premium:
        says: 1,024 B200 GPUs in nodes of 8, at USD 3.00 per GPU-hour, for 12 months from 1 February 2027, with 10% paid in advance.
        facts:
          contract.order: {family: B200, gpus: 1024, gpus_per_node: 8, per_gpu_hour: 3.00, currency: USD, starts_on: 2027-02-01, term_months: 12, prepaid_percent: 10}
      b200-list:
        says: 1,024 B200 GPUs in nodes of 8, at USD 2.95 per GPU-hour, for 12 months from 1 February 2027, with 20% paid in advance.
        facts:
          contract.order: {family: B200, gpus: 1024, gpus_per_node: 8, per_gpu_hour: 2.95, currency: USD, starts_on: 2027-02-01, term_months: 12, prepaid_percent: 20}
      b200-by-node:
        says: 1,024 B200 GPUs in nodes of 8, at USD 21.60 per node-hour, for 12 months from 1 February 2027, with 30% paid in advance.
        facts:
          contract.order: {family: B200, gpus: 1024, gpus_per_node: 8, per_node_hour: 21.60, currency: USD, starts_on: 2027-02-01, term_months: 12, prepaid_percent: 30}
      mi355x:
        says: 1,024 MI355X GPUs in nodes of 8, at USD 2.90 per GPU-hour, for 12 months from 1 February 2027, with 15% paid in advance.
        facts:
          contract.order: {family: MI355X, gpus: 1024, gpus_per_node: 8, per_gpu_hour: 2.90, currency: USD, starts_on: 2027-02-01, term_months: 12, prepaid_percent: 15}
      h100:
        says: 1,024 H100 GPUs in nodes of 8, at USD 1.90 per GPU-hour, for 12 months from 1 February 2027, with 50% paid in advance.
        facts:
          contract.order: {family: H100, gpus: 1024, gpus_per_node: 8, per_gpu_hour: 1.90, currency: USD, starts_on: 2027-02-01, term_months: 12, prepaid_percent: 50}
      h200-block:
        says: A block of 32 H200 GPUs in nodes of 8, at USD 4.10 per GPU-hour, for 1 month from 9 November 2026, with 100% paid in advance.
        facts:
          contract.order: {family: H200, gpus: 32, gpus_per_node: 8, per_gpu_hour: 4.10, currency: USD, starts_on: 2026-11-09, term_months: 1, prepaid_percent: 100}
    terms:
      flexible:
        says: Terms of 1, 3, 6, 12 and 36 months are available.
        facts: {contract.terms_offered_months: [1, 3, 6, 12, 36]}
      long:
        says: We offer terms of 12 and 36 months only.
        facts: {contract.terms_offered_months: [12, 36]}
    on-demand:
      by-the-minute:
        says: Further nodes can be rented on demand, billed in steps of 60 seconds, or booked for a later date.
        facts: {offering: {on_demand: true, billing_step_s: 60, future_reservations: true}}
      reserved-only:
        says: All capacity is reserved, and can be booked for a later date. Nothing is rented on demand.
        facts: {offering: {on_demand: false, future_reservations: true}}
    timeline:
      storage-first:
        says: This quotation lists every one-off fee. Burn-in ends in the week before handover, and your storage opens 14 days before GPU charges begin.
        facts: {contract.onboarding: {fees_listed: true, timeline_given: true, storage_days_ahead: 14}}
      together:
        says: This quotation lists every one-off fee. Racking ends in the month before handover, and storage opens on the same day as the GPUs.
        facts: {contract.onboarding: {fees_listed: true, timeline_given: true, storage_days_ahead: 0}}
  Other charges:
    itemisation:
      itemised:
        says: CPUs, memory, power, local disks and the fabric are included. Shared storage is priced below.
        facts: {contract.itemisation: {compute: included, storage: priced, network: included}}
    storage:
      fair:
        says: The parallel file system costs USD 0.07 per GiB a month, and object storage USD 0.02 per GiB a month.
        facts:
          prices.storage:
            - {kind: file, per_unit_month: 0.07, unit: GiB, currency: USD}
            - {kind: object, per_unit_month: 0.02, unit: GiB, currency: USD}
      dear:
        says: The shared file system costs USD 0.12 per GiB a month, and object storage USD 0.04 per GiB a month.
        facts:
          prices.storage:
            - {kind: file, per_unit_month: 0.12, unit: GiB, currency: USD}
            - {kind: object, per_unit_month: 0.04, unit: GiB, currency: USD}
    egress:
      free:
        says: Data transfer out costs USD 0 per GiB, whatever the volume, and there is no fee for leaving.
        facts:
          prices.egress: {free_units: 0, bands: [{from_units: 0, per_unit: 0}], unit: GiB, currency: USD}
          offering.exit_fee: false
      metered:
        says: Data transfer out costs USD 0.05 per GiB from the first byte. There is no other fee for leaving.
        facts:
          prices.egress: {free_units: 0, bands: [{from_units: 0, per_unit: 0.05}], unit: GiB, currency: USD}
          offering.exit_fee: false
    fees:
      included:
        says: Support and the control plane are included. There are no monthly, set-up or exit fees.
        facts: {contract.fees: {support_percent: 0, monthly: 0, setup: 0, exit: 0, exit_egress_waived: false}}
      extra:
        says: Support adds 3% to the bill, the control plane costs USD 4,000 a month, and set-up USD 50,000. There is no exit fee.
        facts: {contract.fees: {support_percent: 3, monthly: 4000, setup: 50000, exit: 0, exit_egress_waived: false}}

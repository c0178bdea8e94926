"""The facts that each topic gives, in every cloud. They are unavailable if its reader fails."""

MACHINES = ("tenancy", "fleet")
PLACEMENT = ("topology.physical",)
SUBNETS = ("tenancy.network.subnets",)
INGRESS = ("tenancy.network.open_ingress",)
CAPACITY = ("tenancy.capacity", "offering.future_reservations")
CATALOGUE = ("offering.gpu_skus", "offering.gpu_families", "offering.gpu_regions")
KUBERNETES = ("offering.kubernetes", "tenancy.kubernetes_clusters")
SLURM = ("offering.slurm", "tenancy.slurm_clusters")
STORAGE = ("storage", "tenancy.encryption", "tenancy.network.storage_private")
BACKUPS = ("storage",)
AUDIT_LOG = ("audit_log",)
PRICES = ("prices", "offering.on_demand")

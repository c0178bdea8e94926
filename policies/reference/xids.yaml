as_of: "2025-10-29"
source: https://docs.nvidia.com/deploy/xid-errors/
# The catalogue's remedy is to reset the GPU or to restart its machine. Xid 154 and the NVLink 5 errors,
# 144 to 150, are not listed, because each of their lines says how grave it is.
need_reset: [46, 48, 62, 64, 74, 79, 95, 109, 110, 119, 120, 136, 140, 143, 151, 155, 156, 158]
# Memory trouble that the GPU contained or repaired.
contained: [63, 92, 94]
# These come with an uncorrectable memory error, which the GPU counts until it is reset.
counted: [48, 63, 94, 95]

include "LinkOps.td"
include "TensorOps.td"
include "StorageOps.td"

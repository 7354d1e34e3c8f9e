#pragma once

// The unroller cannot do as it is asked, and so warns of each instance.
template <int Step>
	__global__ void chase(int *p) {
#pragma unroll
  for (int at = thread; p[at]; at = p[at] + Step)
    synchronize();
}

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
__global__ void chaseQuietly(int *p) {
#pragma unroll
  for (int at = thread; p[at]; at = p[at])
    synchronize();
}
#pragma clang diagnostic pop

// Thrust's scan by key on two pairs of types: a real program for the benchmarks. selection.py says how to compile it.
#include <thrust/device_vector.h>
#include <thrust/scan.h>

template <typename Key, typename Value> void scan() {
  thrust::device_vector<Key> keys(100);
  thrust::device_vector<Value> values(100);
  thrust::inclusive_scan_by_key(keys.begin(), keys.end(), values.begin(), values.begin());
}

void all() {
  scan<int, int>();
  scan<short, float>();
}

"""What only AMDGPU's listings have: kernel descriptors, occupancy, wait counters and wait states."""

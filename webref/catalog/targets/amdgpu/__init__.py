"""What is particular to AMDGPU."""

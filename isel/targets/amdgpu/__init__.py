"""AMDGPU."""

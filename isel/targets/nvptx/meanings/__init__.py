"""What PTX computes, after NVIDIA's PTX ISA manual. An instruction's meaning is that of its assembly string."""

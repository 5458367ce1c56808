"""What llc knows of AMD's GPUs and no record states: occupancy and wait states."""

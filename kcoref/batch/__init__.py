"""Long jobs: batches of a stream, workers here or on a cluster, and output that resumes."""

// pronoun.jsonnet on two processes. -1 is a CPU; list GPUs as [0, 1].
(import 'pronoun.jsonnet') + {
  distributed: {
    cuda_devices: [-1, -1],
    // A batch without pronouns leaves some parameters unused.
    ddp_accelerator: { type: 'torch', find_unused_parameters: true },
  },
}

mgmoments_library(samplers PUBLIC mgmoments::core PRIVATE hwy::hwy)

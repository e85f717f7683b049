mgmoments_library(runs PUBLIC mgmoments::samplers PRIVATE mgmoments::io mgmoments::estimators)

mgmoments_library(analysis PUBLIC mgmoments::runs mgmoments::estimators mgmoments::io PRIVATE Eigen3::Eigen)

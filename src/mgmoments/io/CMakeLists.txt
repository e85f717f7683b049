find_package(OpenSSL REQUIRED)
find_package(pugixml REQUIRED)

mgmoments_library(io PUBLIC mgmoments::core nlohmann_json::nlohmann_json
                  PRIVATE HDF5::HDF5 Boost::iostreams OpenSSL::Crypto pugixml::pugixml)

// dlib's FHOG of the RGBA pixels on standard input, for the tests and the benchmark.
//   fhog WIDTH HEIGHT           prints every channel of every cell
//   fhog WIDTH HEIGHT SECONDS   prints its best time in milliseconds
#define DLIB_NO_GUI_SUPPORT
#include <dlib/image_transforms/fhog.h>

#include <chrono>
#include <cstdio>

int main(int count, char** arguments) {
    dlib::array2d<dlib::rgb_pixel> picture(std::atoi(arguments[2]), std::atoi(arguments[1]));
    for (auto& pixel : picture) {
        unsigned char rgba[4];
        if (std::fread(rgba, 1, 4, stdin) != 4) return 1;
        pixel = dlib::rgb_pixel(rgba[0], rgba[1], rgba[2]);
    }
    dlib::array2d<dlib::matrix<float, 31, 1>> cells;
    const auto now = [] { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); };
    const double end = now() + (count > 3 ? std::atof(arguments[3]) : 0);
    double best = 1e9;
    do {
        const double before = now();
        dlib::extract_fhog_features(picture, cells);
        best = std::min(best, now() - before);
    } while (now() < end);

    if (count > 3) return std::printf("%g\n", best * 1000) < 0;
    for (const auto& cell : cells) {
        for (float channel : cell) std::printf("%g\n", channel);
    }
}

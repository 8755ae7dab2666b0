"""Prints the best time, in milliseconds, of OpenCV's SIFT, matching and RANSAC on one thread.

opencv_turn.py FIRST SECOND LONGEST_SIDE. The photos are decoded before the clock starts.
"""

import sys
import timeit

import cv2
import numpy

cv2.setNumThreads(1)
photos = [cv2.imread(path) for path in sys.argv[1:3]]
zoom = int(sys.argv[3]) / max(photos[0].shape)
sift, matcher = cv2.SIFT_create(), cv2.BFMatcher()


def describe(photo):
    grey = cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY)
    if zoom < 1:
        grey = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return sift.detectAndCompute(grey, None)


def compare():
    (first, ours), (second, theirs) = map(describe, photos)
    kept = [a for a, b in matcher.knnMatch(ours, theirs, k=2) if a.distance < 0.85 * b.distance]
    places = numpy.float32([(first[m.queryIdx].pt, second[m.trainIdx].pt) for m in kept])
    cv2.findHomography(places[:, 0], places[:, 1], cv2.RANSAC, 3.0)


print(min(timeit.repeat(compare, number=1, repeat=20)) * 1000)

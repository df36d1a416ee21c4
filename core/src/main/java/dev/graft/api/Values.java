package dev.graft.api;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Keeps the API's values finite and immutable. */
final class Values {
  private Values() {}

  static double amount(String name, double value) {
    if (!Double.isFinite(value) || value < 0) {
      throw new IllegalArgumentException(name + " must be finite and not negative: " + value);
    }
    return value;
  }

  static <T> List<T> copy(List<T> list) {
    return list.isEmpty()
        ? Collections.emptyList()
        : Collections.unmodifiableList(new ArrayList<>(list));
  }
}

package org.countersign.core.brief;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks for a short path that two globs both match, by walking through both at once. */
final class GlobOverlap {
  private static final int MAX_STEPS = 500_000;
  private static final int END = -5;
  private static final int NO_FOLDERS = -6;

  /** What the path's last name is so far. A file's path has no empty name, no . and no .. in it. */
  private enum Name {
    EMPTY,
    DOT,
    DOTS,
    PROPER;

    @Nullable Name after(int c) {
      if (c == '/') {
        return this == PROPER ? EMPTY : null;
      }
      return c != '.' ? PROPER : this == EMPTY ? DOT : this == DOT ? DOTS : PROPER;
    }
  }

  private record Place(int one, int other, Name name) {}

  private record Way(Place place, int character, @Nullable Way before) {
    String path() {
      StringBuilder backwards = new StringBuilder();
      for (Way way = this; way != null; way = way.before) {
        if (way.character >= 0) {
          backwards.appendCodePoint(way.character);
        }
      }
      return backwards.reverse().toString();
    }
  }

  private int steps;

  private GlobOverlap() {}

  static Optional<Overlap> first(List<Glob> globs, List<Glob> others) {
    GlobOverlap search = new GlobOverlap();
    for (Glob glob : globs) {
      for (Glob other : others) {
        if (glob.endsAgreeWith(other)) {
          String example = search.shared(signs(glob), signs(other));
          if (example != null || search.steps > MAX_STEPS) {
            return Optional.of(new Overlap(glob.pattern(), other.pattern(), example));
          }
        }
      }
    }
    return Optional.empty();
  }

  private @Nullable String shared(int[] one, int[] other) {
    steps += (one.length + other.length) / 16;
    Set<Place> seen = new HashSet<>();
    Deque<Way> open = new ArrayDeque<>(List.of(new Way(new Place(0, 0, Name.EMPTY), -1, null)));
    while (!open.isEmpty() && steps <= MAX_STEPS) {
      Way way = open.removeFirst();
      Place at = way.place();
      if (!seen.add(at)) {
        continue;
      }
      steps++;
      int a = one[at.one()];
      int b = other[at.other()];
      if (a == END && b == END && at.name() == Name.PROPER) {
        return way.path();
      }
      for (int skip : skips(a)) {
        open.addFirst(new Way(new Place(at.one() + skip, at.other(), at.name()), -1, way));
      }
      for (int skip : skips(b)) {
        open.addFirst(new Way(new Place(at.one(), at.other() + skip, at.name()), -1, way));
      }
      // Where neither names a character, any letter does as well as another.
      for (int c : a >= 0 || b >= 0 ? new int[] {Math.max(a, b)} : new int[] {'x', '/'}) {
        Name name = at.name().after(c);
        if (name != null && takes(a, c) && takes(b, c)) {
          open.addLast(
              new Way(new Place(at.one() + stride(a), at.other() + stride(b), name), c, way));
        }
      }
    }
    return null;
  }

  private static int[] signs(Glob glob) {
    IntStream signs =
        IntStream.of(GlobCover.signs(glob.pattern()))
            .flatMap(sign ->
                sign == GlobCover.FOLDERS
                    ? IntStream.of(NO_FOLDERS, GlobCover.ANYTHING, '/')
                    : IntStream.of(sign));
    return IntStream.concat(signs, IntStream.of(END)).toArray();
  }

  private static int[] skips(int sign) {
    return switch (sign) {
      case NO_FOLDERS -> new int[] {1, 3};
      case GlobCover.NAME, GlobCover.ANYTHING -> new int[] {1};
      default -> new int[0];
    };
  }

  private static boolean takes(int sign, int c) {
    return switch (sign) {
      case GlobCover.ANYTHING -> true;
      case GlobCover.NAME, GlobCover.ONE -> c != '/';
      default -> sign == c;
    };
  }

  private static int stride(int sign) {
    return sign == GlobCover.NAME || sign == GlobCover.ANYTHING ? 0 : 1;
  }
}

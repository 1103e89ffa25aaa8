package org.countersign.core.memory;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Weighs items, which it knows by their numbers. A term that few of them have counts for more. */
public final class Scores {
  private final float[] scores;
  private final int items;

  public Scores(BitSet all) {
    scores = new float[all.length()];
    items = all.cardinality();
  }

  public void add(BitSet having, double weight) {
    float rarity = (float) (weight * Math.log(1 + items / (1.0 + having.cardinality())));
    long[] words = having.get(0, scores.length).toLongArray();
    for (int word = 0; word < words.length; word++) {
      for (long bits = words[word]; bits != 0; bits &= bits - 1) {
        scores[word * Long.SIZE + Long.numberOfTrailingZeros(bits)] += rarity;
      }
    }
  }

  /** The best first, and of equals the newest. */
  public List<Integer> best(BitSet among, int most) {
    List<Integer> best = new ArrayList<>();
    float least = -1;
    for (int at = among.previousSetBit(scores.length - 1);
        at >= 0 && most > 0;
        at = among.previousSetBit(at - 1)) {
      if (scores[at] > least) {
        int place = best.size();
        while (place > 0 && scores[best.get(place - 1)] < scores[at]) {
          place--;
        }
        best.add(place, at);
        if (best.size() > most) {
          best.removeLast();
        }
        least = best.size() == most ? scores[best.getLast()] : least;
      }
    }
    return best;
  }
}

package org.countersign.app.monitoring;

import com.sun.management.UnixOperatingSystemMXBean;
import com.zaxxer.hikari.HikariPoolMXBean;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.countersign.app.store.Database;

/** What a server and the gateway's own process can both say of themselves. */
final class ProcessGauges {
  private ProcessGauges() {}

  static Scrape of(Database database) {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    HikariPoolMXBean pool = database.usage();
    Scrape scrape =
        new Scrape()
            .put(
                Metric.PROCESS_START_TIME_SECONDS,
                ManagementFactory.getRuntimeMXBean().getStartTime() / 1e3)
            .put(Metric.JVM_THREADS_CURRENT, ManagementFactory.getThreadMXBean().getThreadCount())
            .put(Metric.JVM_HEAP_USED_BYTES, (double) memory.getHeapMemoryUsage().getUsed())
            .put(Metric.JVM_HEAP_AFTER_GC_BYTES, (double) heapAfterCollection())
            .put(Metric.JVM_HEAP_MAX_BYTES, (double) Runtime.getRuntime().maxMemory())
            .put(Metric.JVM_NONHEAP_USED_BYTES, (double) memory.getNonHeapMemoryUsage().getUsed())
            .put(
                Metric.JVM_GC_SECONDS_TOTAL,
                ManagementFactory.getGarbageCollectorMXBeans().stream()
                        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                        .sum()
                    / 1e3)
            .put(
                Metric.COUNTERSIGN_DATABASE_CONNECTIONS,
                pool.getActiveConnections(),
                Metric.PoolState.BUSY)
            .put(
                Metric.COUNTERSIGN_DATABASE_CONNECTIONS,
                pool.getIdleConnections(),
                Metric.PoolState.IDLE)
            .put(
                Metric.COUNTERSIGN_DATABASE_CONNECTIONS,
                pool.getThreadsAwaitingConnection(),
                Metric.PoolState.AWAITED);
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
      scrape
          .put(Metric.PROCESS_CPU_SECONDS_TOTAL, system.getProcessCpuTime() / 1e9)
          .put(Metric.PROCESS_OPEN_FDS, (double) system.getOpenFileDescriptorCount())
          .put(Metric.PROCESS_MAX_FDS, (double) system.getMaxFileDescriptorCount());
    }
    residentBytes().ifPresent(bytes -> scrape.put(Metric.PROCESS_RESIDENT_MEMORY_BYTES, bytes));
    return scrape;
  }

  private static long heapAfterCollection() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }

  private static Optional<Double> residentBytes() {
    try {
      return Files.readAllLines(Path.of("/proc/self/status")).stream()
          .filter(line -> line.startsWith("VmRSS:"))
          .findFirst()
          .map(line -> Double.parseDouble(line.replaceAll("\\D", "")) * 1024);
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}

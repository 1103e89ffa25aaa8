package org.countersign.app.git;

import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;
import org.jspecify.annotations.Nullable;

/** Hides the machine's git configuration and environment from JGit, and keeps it from writing. */
final class NoAmbientConfig extends SystemReader.Delegate {
  private NoAmbientConfig(SystemReader machine) {
    super(machine);
  }

  static synchronized void install() {
    if (!(SystemReader.getInstance() instanceof NoAmbientConfig)) {
      SystemReader.setInstance(new NoAmbientConfig(SystemReader.getInstance()));
    }
  }

  @Override
  public @Nullable String getenv(String variable) {
    return null;
  }

  @Override
  public String getHostname() {
    return "localhost";
  }

  @Override
  public FileBasedConfig openUserConfig(Config parent, FS fs) {
    return new Fixed(fs);
  }

  @Override
  public FileBasedConfig openSystemConfig(Config parent, FS fs) {
    return new Fixed(fs);
  }

  @Override
  public FileBasedConfig openJGitConfig(Config parent, FS fs) {
    return new Fixed(fs);
  }

  private static final class Fixed extends FileBasedConfig {
    Fixed(FS fs) {
      super(null, null, fs);
      setBoolean("jmx", null, "WindowCacheStats", false);
      // Larger objects are streamed, so that a few tasks at once fit a small heap.
      setString("core", null, "streamFileThreshold", "16m");
    }

    /** Without an answer, JGit spends seconds measuring each file system's timestamps. */
    @Override
    public @Nullable String getString(String section, String subsection, String name) {
      return "filesystem".equals(section)
          ? "10 milliseconds"
          : super.getString(section, subsection, name);
    }

    @Override
    public void load() {}

    @Override
    public void save() {}

    @Override
    public boolean isOutdated() {
      return false;
    }

    @Override
    public String toString() {
      return "fixed configuration";
    }
  }
}

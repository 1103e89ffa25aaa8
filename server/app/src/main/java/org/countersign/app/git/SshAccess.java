package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Target;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.CredentialsProvider;
import org.eclipse.jgit.transport.SshTransport;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.sshd.ServerKeyDatabase;
import org.eclipse.jgit.transport.sshd.SshdSession;
import org.eclipse.jgit.transport.sshd.SshdSessionFactory;
import org.eclipse.jgit.transport.sshd.agent.ConnectorFactory;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.QuotedString;
import org.eclipse.jgit.util.io.InterruptTimer;
import org.eclipse.jgit.util.io.TimeoutInputStream;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;

/** SSH with the team's key alone: no agent, no ~/.ssh/config and none of the user's identities. */
record SshAccess(Remote remote, URIish uri, Problems problems, Surroundings surroundings)
    implements Access {
  private static final String KEY_REMEDY =
      "Set the secret that `credential_secret` names to a private key without a passphrase";

  @Override
  public Session open(Repository cache) throws IOException {
    List<KeyPair> keys = keys();
    HostKeys hostKeys = new HostKeys(remote, uri, surroundings.knownHosts(), problems);
    SshTransport transport = (SshTransport) Transport.open(cache, checkedUri());
    Sessions sessions = new Sessions(keys, hostKeys);
    transport.setSshSessionFactory(sessions);
    return new Session() {
      @Override
      public Transport transport() {
        return transport;
      }

      @Override
      public Optional<Refusal> explain(IOException failure, String messages) {
        return hostKeys.refusal().or(() -> keyRefused(messages));
      }

      @Override
      public void close() {
        transport.close();
        sessions.close();
      }
    };
  }

  /** Asks the host, as git-lfs does. */
  @Override
  public LfsServer.Link lfs(String operation) throws IOException {
    HostKeys hostKeys = new HostKeys(remote, uri, surroundings.knownHosts(), problems);
    // Some hosts split the command at spaces and know no quotes.
    String path =
        uri.getPath().matches("[\\w/.~-]+")
            ? uri.getPath()
            : QuotedString.BOURNE.quote(uri.getPath());
    int millis = (int) surroundings.timeout().toMillis();
    try (Sessions sessions = new Sessions(keys(), hostKeys)) {
      SshdSession session = sessions.getSession(checkedUri(), null, FS.DETECTED, millis);
      InterruptTimer timer = new InterruptTimer("git-lfs-authenticate");
      try {
        Process command =
            session.exec(
                "git-lfs-authenticate %s %s".formatted(path, operation),
                (int) surroundings.timeout().toSeconds());
        TimeoutInputStream out = new TimeoutInputStream(command.getInputStream(), timer);
        out.setTimeout(millis);
        byte[] answer = out.readNBytes(LfsServer.LONGEST_ANSWER);
        if (!Names.raw(answer).strip().startsWith("{")) {
          throw problems.lfs(
              "its SSH host does not answer git-lfs-authenticate, which an https:// url would not need");
        }
        return LfsServer.Link.of(Json.MAPPER.readTree(answer));
      } finally {
        timer.terminate();
        session.disconnect();
      }
    }
  }

  /** With the address that was checked. The host's key is still that of its name. */
  private URIish checkedUri() {
    Target target = problems.target(uri, 22);
    InetAddress checked =
        problems
            .allowed(surroundings.uplink().decideDirect(target, remote.permitted().test(target)))
            .checked()
            .getFirst()
            .getAddress();
    return uri.setHost(
        checked instanceof Inet6Address
            ? "[" + checked.getHostAddress() + "]"
            : checked.getHostAddress());
  }

  private Optional<Refusal> keyRefused(String messages) {
    if (messages.contains("No more authentication methods")) {
      return Optional.of(
          problems.denied(
              "it did not accept the key",
              "Add the key's public half to the repository with write access, and check the user in the url."));
    }
    return Optional.empty();
  }

  private List<KeyPair> keys() {
    String credential = remote.credential();
    if (credential == null || credential.isBlank()) {
      throw problems.denied("SSH needs a key, and none is set", KEY_REMEDY + ".");
    }
    byte[] text = credential.replace("\ufeff", "").strip().getBytes(UTF_8);
    Refusal unusable =
        problems.denied(
            "its credential is no private key, or has a passphrase",
            KEY_REMEDY + ", from its BEGIN line to its END line.");
    try {
      Iterable<KeyPair> parsed =
          SecurityUtils.loadKeyPairIdentities(
              null, NamedResource.ofName("credential"), new ByteArrayInputStream(text), null);
      if (parsed == null || !parsed.iterator().hasNext()) {
        throw unusable;
      }
      return List.of(parsed.iterator().next());
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      // The parser's message may quote the key, so it is dropped.
      throw unusable;
    }
  }

  private static final class Sessions extends SshdSessionFactory {
    private final List<KeyPair> keys;
    private final HostKeys hostKeys;

    Sessions(List<KeyPair> keys, HostKeys hostKeys) {
      super(null, null);
      this.keys = keys;
      this.hostKeys = hostKeys;
    }

    /** JGit's timeout covers the TCP connection, but not a host that then says nothing. */
    @Override
    public SshdSession getSession(
        URIish uri, @Nullable CredentialsProvider provider, FS fs, int millis)
        throws TransportException {
      FutureTask<SshdSession> signIn =
          new FutureTask<>(() -> super.getSession(uri, provider, fs, millis));
      Thread.ofPlatform().daemon().name("git-ssh-sign-in").start(signIn);
      try {
        return signIn.get(millis, TimeUnit.MILLISECONDS);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof TransportException failure
            ? failure
            : new TransportException(uri, "it could not be signed in to", e);
      } catch (TimeoutException e) {
        throw new TransportException(uri, "it did not answer in time");
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new TransportException(uri, "the server is stopping");
      } finally {
        signIn.cancel(true);
      }
    }

    @Override
    protected @Nullable File getSshConfig(File sshDir) {
      return null;
    }

    @Override
    protected @Nullable ConnectorFactory getConnectorFactory() {
      return null;
    }

    @Override
    protected Iterable<KeyPair> getDefaultKeys(File sshDir) {
      return keys;
    }

    @Override
    protected ServerKeyDatabase createServerKeyDatabase(File homeDir, File sshDir) {
      return hostKeys;
    }

    @Override
    protected String getDefaultPreferredAuthentications() {
      return "publickey";
    }
  }
}

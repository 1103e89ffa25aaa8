package org.countersign.app.api;

import jakarta.persistence.PersistenceException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.Locale;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.language.Languages;
import org.countersign.app.store.StoreException;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.language.Catalogue;
import org.countersign.core.language.Language;
import org.jspecify.annotations.Nullable;

/** Every failure as {@code application/problem+json}. A stack trace goes only to the log. */
public final class Problems implements ExceptionMapper<Throwable> {
  public static final String TYPE = "application/problem+json";
  private static final Logger LOG = Logger.getLogger(Problems.class.getName());

  @Context private @Nullable HttpHeaders request;

  /** {@code detail} is the reason followed by the remedy. */
  public record Problem(
      int status, String kind, String code, String reason, String remedy, String detail) {}

  @Override
  public Response toResponse(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return respond(refusal.kind().httpStatus(), refusal);
    }
    if (failure instanceof WebApplicationException web && web.getResponse().getStatus() < 500) {
      int status = web.getResponse().getStatus();
      Refusal bad =
          JsonBodies.bad("The API has no such route, or not for this method, type or parameter.");
      return respond(
          status,
          status == 404 ? Refusal.notFound("route-unknown", bad.reason(), bad.remedy()) : bad);
    }
    LOG.log(Level.SEVERE, "A request failed.", failure);
    boolean database = failure instanceof StoreException || failure instanceof PersistenceException;
    return respond(
        database ? 503 : 500,
        Refusal.unavailable(
            database ? "database-failed" : "internal-error",
            database ? "The server's database did not do what was asked." : "The server failed.",
            "Its log has the cause; `countersign doctor` checks the installation."));
  }

  /** The sentences are in the reader's language. The kind and the code never are. */
  public static byte[] body(int status, Refusal refusal, Catalogue language) {
    String kind = refusal.kind().name().toLowerCase(Locale.ROOT).replace('_', '-');
    String reason = language.retell(refusal.reason());
    String remedy = language.retell(refusal.remedy());
    return Json.MAPPER.writeValueAsBytes(
        new Problem(status, kind, refusal.code(), reason, remedy, (reason + " " + remedy).strip()));
  }

  private Response respond(int status, Refusal refusal) {
    Locale locale =
        Language.preferredIn(
            Objects.requireNonNull(request).getHeaderString(HttpHeaders.ACCEPT_LANGUAGE));
    return Response.status(status)
        .type(TYPE)
        .language(locale.getLanguage())
        .header(HttpHeaders.VARY, HttpHeaders.ACCEPT_LANGUAGE)
        .header(HttpHeaders.WWW_AUTHENTICATE, status == 401 ? "Bearer" : null)
        .header(HttpHeaders.RETRY_AFTER, status == 429 ? "1" : null)
        .entity(body(status, refusal, Languages.of(locale)))
        .build();
  }
}

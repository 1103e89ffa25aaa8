package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.doctor.Doctor;
import org.countersign.app.doctor.SupportFacts;
import org.countersign.core.doctor.Examination;
import org.countersign.core.doctor.SupportBundle;

/** The doctor's checks of a running installation, for the operator. */
@Service
@Path("doctor")
@Produces(MediaType.APPLICATION_JSON)
public final class DoctorResource {
  public record DoctorOrder(String subject) {}

  private final Doctor doctor;
  private final SupportFacts facts;

  @Inject
  DoctorResource(Doctor doctor, SupportFacts facts) {
    this.doctor = doctor;
    this.facts = facts;
  }

  @GET
  @Summary("The subjects that the doctor can examine. It runs no check.")
  public Examination.Subjects listSubjects(@Context SecurityContext context) {
    return new Examination.Subjects(doctor.subjects(caller(context)));
  }

  @POST
  @Summary("Runs the checks of one subject, and answers when they are done.")
  public Examination examineSubject(@Context SecurityContext context, DoctorOrder body) {
    return doctor.examine(caller(context), body.subject());
  }

  @GET
  @Path("support")
  @Summary("The server's part of a support bundle: versions, switches, counts and stack frames.")
  public SupportBundle.ServerFacts getSupportFacts(@Context SecurityContext context) {
    return facts.of(caller(context));
  }
}

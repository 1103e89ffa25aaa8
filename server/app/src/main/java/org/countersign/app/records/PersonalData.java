package org.countersign.app.records;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.chat.ChatTexts;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;

/**
 * Each table that names a person, with what their export shows of it and what their erasure takes.
 * {@code PersonalDataTest} fails for a table that is missing here.
 */
public final class PersonalData {
  /**
   * Both statements take the person's id. Hashes, seals and secrets are never shown.
   *
   * @param erase empty if the rows hold nothing but the id, and stay as the record of an act
   */
  record Holding(String table, String member, String show, String erase) {}

  private static final String TEAM = "(select name from team where id = team_id) as team";

  static final List<Holding> ALL =
      List.of(
          new Holding(
              "team_role",
              "team_roles",
              "select %s, lower(role) as role from team_role where person_id = ?".formatted(TEAM),
              ""),
          new Holding(
              "kept_commit",
              "file_changes",
              "select %s, commit_id as commit from kept_commit where person_id = ?".formatted(TEAM),
              ""),
          new Holding(
              "file_part",
              "files_being_sent",
              "select %s, created_at from file_part where person_id = ? and position = 0"
                  .formatted(TEAM),
              "delete from file_part where person_id = ?"),
          new Holding(
              "export_part",
              "exports_being_sent",
              "select created_at from export_part where person_id = ? and position = 0",
              "delete from export_part where person_id = ?"),
          new Holding(
              "credential",
              "ways_in",
              "select lower(kind) as kind, expires_at from directory.credential where person_id = ?",
              "delete from directory.credential where person_id = ?"),
          new Holding(
              "api_token",
              "tokens",
              """
              select name, service, lower(scopes) as scopes, %s, created_at, expires_at, used_at
              from api_token where person_id = ? order by created_at
              """
                  .formatted(TEAM),
              "delete from api_token where person_id = ?"),
          new Holding(
              "people_record",
              "people_record",
              """
              select at, replace(lower(kind), '_', '-') as kind, actor, person_id as person,
                case when person_id = me then detail end as detail
              from people_record, cast(? as uuid) me where person_id = me or actor = 'person:' || me order by position
              """,
              "update people_record set detail = '(erased)' where person_id = ? and kind in ('TOKEN_MADE', 'TOKEN_REVOKED')"),
          new Holding(
              "identity",
              "identities",
              "select 'oidc' as kind from directory.identity where person_id = ?",
              ""),
          new Holding(
              "oidc_person",
              "identity_provider",
              "select issued_at as last_token_at, admitted from oidc_person where person_id = ?",
              ""),
          new Holding(
              "group_role",
              "roles_from_groups",
              "select %s, lower(role) as role from group_role where person_id = ?".formatted(TEAM),
              "delete from group_role where person_id = ?"),
          new Holding(
              "mail_address",
              "mail_addresses",
              "select address, lower(language) as language, since from mail_address where person_id = ?",
              "delete from mail_address where person_id = ?"),
          new Holding(
              "delivery",
              "deliveries",
              "select created_at, item, lower(state) as state, problem from delivery where person_id = ? order by created_at",
              "delete from delivery where person_id = ?"),
          new Holding(
              "chat_turn",
              "chats",
              "select %s, asked_at from chat_turn where person_id = ? and salt is not null order by position"
                  .formatted(TEAM),
              ""),
          new Holding(
              "idempotency_key",
              "kept_answers",
              "select created_at from idempotency_key where person_id = ? order by created_at",
              "delete from idempotency_key where person_id = ?"),
          new Holding(
              "memory_proposal",
              "proposed_pages",
              "select %s, id, proposed_at from memory_proposal where person_id = ? order by proposed_at"
                  .formatted(TEAM),
              "delete from memory_proposal where person_id = ?"),
          new Holding(
              "draft",
              "drafts",
              "select %s, 'D-' || number as id, lower(state) as state, brief, created_at from draft where person_id = ? order by created_at"
                  .formatted(TEAM),
              "update draft set state = 'DROPPED', objective = '', brief = '' where person_id = ? and state = 'OPEN'"),
          new Holding(
              "task",
              "tasks",
              "select %s, 'T-' || number as id, created_at from task where submitted_by = ? order by created_at"
                  .formatted(TEAM),
              ""));

  private PersonalData() {}

  static Map<String, Object> of(Tx tx, UUID person) {
    Map<String, Object> members = new LinkedHashMap<>();
    tx.one("select set_config('timezone', 'UTC', true)", _ -> true);
    for (Holding holding : ALL) {
      members.put(
          holding.member(),
          tx.list(
              "select row_to_json(shown) from (%s) shown".formatted(holding.show()),
              row -> Json.MAPPER.readTree(row.getString(1)),
              person));
    }
    return members;
  }

  public static void erase(Tx tx, UUID person) {
    ChatTexts.eraseOf(tx, person);
    ALL.stream()
        .map(Holding::erase)
        .filter(sql -> !sql.isEmpty())
        .forEach(sql -> tx.update(sql, person));
  }
}

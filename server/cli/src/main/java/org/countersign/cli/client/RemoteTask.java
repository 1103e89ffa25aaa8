package org.countersign.cli.client;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import org.countersign.core.request.ApprovalView;
import org.countersign.core.task.StepView;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskView;

/** One task on the server. */
public record RemoteTask(ApiClient api, String team, String id) {
  public static TaskView submit(ApiClient api, String team, String file, String brief) {
    return submit(api, team, Map.of("brief", brief, "file", file));
  }

  public static TaskView submit(ApiClient api, String team, Map<String, ?> submission) {
    return api.post(ApiClient.path("/teams/%s/tasks", team), submission, TaskView.class);
  }

  public String path() {
    return ApiClient.path("/teams/%s/tasks/%s", team, id);
  }

  public TaskView view() {
    return api.get(path(), TaskView.class);
  }

  public List<StepView> steps() {
    return api.get(path() + "/steps", Steps.class).steps();
  }

  public ApprovalView approval() {
    return api.get(path() + "/approval", ApprovalView.class);
  }

  public TaskView act(TaskAction action, Map<String, String> body) {
    return act(action.word(), body);
  }

  public TaskView act(String action, Map<String, String> body) {
    return api.post(path() + "/" + action, body, TaskView.class);
  }

  public byte[] evidence() {
    var bytes = new ByteArrayOutputStream();
    api.download(path() + "/evidence", bytes);
    return bytes.toByteArray();
  }

  private record Steps(List<StepView> steps) {}
}

package jrun.launcher.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import jrun.launcher.text.Folding;
import jrun.protocol.Bootstrap.Member;
import jrun.protocol.ChildNews;
import jrun.protocol.ClusterOrder;
import jrun.protocol.Messenger;
import jrun.protocol.Progress;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import jrun.rml.Link;
import jrun.rml.Tree;
import jrun.start.Host;
import jrun.start.StartEvents;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code --tree-launch}. The launcher logs in to its own children alone, and tells each daemon that comes up to do the
 * same. Their news comes up the chain of logins, and is passed on as if the launcher had made them all.
 *
 * <p>A login that a daemon fails to make, or is slow over, is made again by the launcher. That one's words are then
 * the ones that count, so a host that cannot be had is reported just as in a flat launch.
 */
final class TreeLogins implements Remote {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");
    private static final int LOGIN_FAILED = 255;

    /** A daemon gets this part of the call-back time-out for a login. */
    private static final int PATIENCE_DIVISOR = 3;

    private final Remote direct;
    private final ClusterConfig config;
    private final DaemonTable daemons;
    private final Tree tree;
    private final Messenger messenger;
    private final EventLoop loop;
    private final Consumer<String> say;

    /** The logins that are a daemon's to make, until they have ended or been taken over. */
    private final Map<Integer, Delegated> delegated = new HashMap<>();

    private @Nullable Events events;
    private boolean stopped;
    private boolean warned;

    private static final class Delegated {
        final Member member;
        boolean begun;
        boolean loggedIn;
        String lastWords = "";
        Timer deadline = Timer.NONE;

        Delegated(Member member) {
            this.member = member;
        }
    }

    TreeLogins(
            Remote direct,
            ClusterConfig config,
            DaemonTable daemons,
            Messenger messenger,
            EventLoop loop,
            Consumer<String> say) {
        this.direct = direct;
        this.config = config;
        this.daemons = daemons;
        this.tree = daemons.plannedTree();
        this.messenger = messenger;
        this.loop = loop;
        this.say = say;
    }

    @Override
    public void start(List<Member> members, int clusterSize, StartEvents listener) {
        events = events == null ? new Events(listener) : events;
        List<Member> own = new ArrayList<>();
        for (Member member : members) {
            if (tree.parent(member.name()) == Tree.ROOT) {
                own.add(member);
            } else {
                delegated.put(member.name(), new Delegated(member));
            }
        }
        direct.start(own, clusterSize, events);
    }

    @Override
    public void onUp(int daemon) {
        List<Delegated> children = childrenOf(daemon);
        if (!children.isEmpty() && !stopped) {
            messenger.send(
                    daemon,
                    new ClusterOrder.LogIn(
                            config.treeLaunch().orElseThrow(),
                            children.stream()
                                    .map(child -> hostOf(child.member.name()).loginAs(child.member))
                                    .toList()));
            // Its own login may be gone, and with it all news of theirs.
            children.forEach(child -> child.deadline =
                    loop.schedule(config.callbackTimeout(), () -> takeOver(child, "nothing was heard of it")));
        }
    }

    @Override
    public boolean daemonsOutliveTheirLogins() {
        return direct.daemonsOutliveTheirLogins();
    }

    @Override
    public void stopStarting() {
        stopped = true;
        direct.stopStarting();
    }

    /** Each daemon releases its children when it goes. */
    @Override
    public void release(Set<Integer> lost) {
        delegated.values().forEach(login -> login.deadline.cancel());
        direct.release(lost);
    }

    @Override
    public void dismiss(int daemon) {
        if (delegated.containsKey(daemon)) {
            messenger.send(tree.parent(daemon), new ClusterOrder.EndLogin(daemon, false));
        } else {
            direct.dismiss(daemon);
        }
    }

    @Override
    public void cut(int daemon) {
        if (delegated.containsKey(daemon)) {
            messenger.send(tree.parent(daemon), new ClusterOrder.EndLogin(daemon, true));
        } else {
            direct.cut(daemon);
        }
    }

    private List<Delegated> childrenOf(int daemon) {
        return tree.children(daemon).stream()
                .map(delegated::get)
                .filter(Objects::nonNull)
                .toList();
    }

    private Host hostOf(int daemon) {
        return daemons.named(daemon).host();
    }

    private void takeOver(Delegated login, String why) {
        int name = login.member.name();
        login.deadline.cancel();
        if (daemons.named(name).isUp()) {
            return;
        }
        cut(name);
        delegated.remove(name);
        if (stopped) {
            if (login.begun) {
                Objects.requireNonNull(events).onOtherLine(name, why);
                events.onEnded(name, LOGIN_FAILED);
            }
            return;
        }
        String text =
                hostOf(tree.parent(name)).name() + " could not log in to " + login.member.host() + " (" + why + ")";
        LOG.debug("{}", text);
        if (!warned) {
            warned = true;
            say.accept("--tree-launch: " + text + "; the launcher makes such logins itself");
        }
        direct.start(List.of(login.member), tree.size(), Objects.requireNonNull(events));
    }

    private final class Events implements StartEvents {
        private final StartEvents cluster;

        Events(StartEvents cluster) {
            this.cluster = cluster;
        }

        @Override
        public void onProgress(int daemon, Progress progress) {
            if (progress.kind() != Progress.Kind.CHILD) {
                cluster.onProgress(daemon, progress);
                return;
            }
            ChildNews.parse(progress.text()).ifPresent(news -> {
                Delegated login = delegated.get(news.daemon());
                if (login != null) {
                    onNews(login, news);
                }
            });
        }

        private void onNews(Delegated login, ChildNews news) {
            int name = news.daemon();
            switch (news.kind()) {
                case BEGUN -> {
                    login.begun = true;
                    login.deadline.cancel();
                    Duration patience = config.callbackTimeout().dividedBy(PATIENCE_DIVISOR);
                    login.deadline = loop.schedule(
                            patience, () -> takeOver(login, "no answer in " + Folding.duration(patience)));
                    cluster.onBegun(name);
                }
                case LINE ->
                    Progress.sort(news.text(), line -> onWords(login, line), step -> {
                        login.loggedIn = true;
                        login.deadline.cancel();
                        cluster.onProgress(name, step);
                    });
                case ENDED -> onLoginEnded(login, new Progress(Progress.Kind.EXIT, news.text()).exitStatus());
            }
        }

        private void onWords(Delegated login, String line) {
            if (login.loggedIn) {
                cluster.onOtherLine(login.member.name(), line);
            } else {
                login.lastWords = line.strip();
            }
        }

        private void onLoginEnded(Delegated login, int status) {
            if (login.loggedIn || daemons.named(login.member.name()).isUp()) {
                login.deadline.cancel();
                delegated.remove(login.member.name());
                onEnded(login.member.name(), status);
            } else {
                takeOver(login, login.lastWords.isEmpty() ? "its login ended with status " + status : login.lastWords);
            }
        }

        /** No more news can come of the logins below it. */
        @Override
        public void onEnded(int daemon, int status) {
            cluster.onEnded(daemon, status);
            if (daemons.named(daemon).isUp()) {
                childrenOf(daemon).forEach(child -> onLoginEnded(child, LOGIN_FAILED));
            }
        }

        @Override
        public void onBegun(int daemon) {
            cluster.onBegun(daemon);
        }

        @Override
        public void onOtherLine(int daemon, String line) {
            cluster.onOtherLine(daemon, line);
        }

        @Override
        public void onLost(int daemon, String reason) {
            cluster.onLost(daemon, reason);
        }

        @Override
        public void onLinked(Link link) {
            cluster.onLinked(link);
        }

        @Override
        public void onUnable(int status, String why) {
            cluster.onUnable(status, why);
        }
    }
}

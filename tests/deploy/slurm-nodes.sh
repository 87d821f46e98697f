# shellcheck shell=bash
# Starts a Slurm of two nodes, inside an enclosed machine.

both_idle() { [[ $(sinfo --noheader --states idle --format %D) == 2 ]]; }

start_slurm() {
  cat >/etc/slurm/slurm.conf <<END
ClusterName=test
SlurmctldHost=node
SlurmUser=root
StateSaveLocation=/var/spool/slurmctld
SlurmdSpoolDir=/var/spool/slurmd-%n
SlurmdPidFile=/run/slurmd-%n.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2,batch_sched_delay=0
KillWait=60
MinJobAge=0
NodeName=n1 NodeHostname=node NodeAddr=127.0.0.1 Port=7001 CPUs=4
NodeName=n2 NodeHostname=node NodeAddr=127.0.0.1 Port=7002 CPUs=4
PartitionName=all Nodes=ALL Default=YES
END
  # Slurm resolves no name on a machine whose only address is loopback.
  ip link add node0 type bridge
  ip address add 10.200.0.1/24 dev node0
  ip link set node0 up
  mkdir -p /var/spool/{slurmctld,slurmd-n1,slurmd-n2}
  install -d -o munge /run/munge
  runuser -u munge -- munged
  slurmctld -D &>/var/log/slurmctld.log &
  slurmd -D -N n1 &>/var/log/slurmd-n1.log &
  slurmd -D -N n2 &>/var/log/slurmd-n2.log &
  await "Slurm's nodes" both_idle
}
